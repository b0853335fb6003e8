// Turns an expression into steps that check it, and a Value. Every kind of expression is either
// handled or refused by name.
#pragma once

#include "lib/observe/instrument/checks/collectives.hpp"
#include "lib/observe/instrument/checks/memory.hpp"

namespace cldbg::instrument::checker {

class Expressions {
public:
  Expressions(CheckedProgram& of_program, const Collectives& collectives)
      : program(of_program), code(of_program), memory(of_program, code), collectives_(collectives) {
  }

  CheckedProgram& program;
  FunctionCode code;
  MemoryCode memory;
  // The walk has been through each "({ ... })": its new text, and the temporaries that it sets.
  CursorMap<std::pair<std::string, Value>> statement_expressions;
  CXCursor discarded = clang_getNullCursor(); // The expression whose value is not used.

  Value value(CXCursor expression);
  // 0 or 1.
  std::string condition(CXCursor expression);
  // The same value in temporaries, so that later steps do not change it. It has CURSOR's type.
  Value held(const Value& value, CXCursor cursor);
  // Steps that give the temporaries of RESULT this VALUE.
  void assign(const Value& result, const Value& value, CXCursor cursor);
  Value new_temporaries(CXCursor cursor);

  bool is_constant(CXCursor expression);
  // The text of an initializer for an array or a struct, whose marks start at MARKS and are clear.
  std::string aggregate_initializer(CXCursor initializer, const SourceType& type,
                                    const std::string& marks);
  // Warns if OPERAND, of type FROM, is a floating number that TO cannot hold.
  Value converted(Value operand, const SourceType& from, const SourceType& to, CXCursor cursor);

  Target target(CXCursor expression);

private:
  // targets.cpp
  Target selected_from(CXCursor base);
  Target member(CXCursor expression);
  Target element(CXCursor expression);
  Target lanes(CXCursor expression, std::string_view selector);
  Target literal(CXCursor expression);
  Target temporary(CXCursor expression);
  Value read(CXCursor expression);
  std::string index(CXCursor expression);
  std::size_t name_for(CXCursor expression, const SourceType& type);

  // expressions.cpp
  Value constant(CXCursor expression);
  Value unexposed(CXCursor expression);
  std::optional<Value> reinterpretation(CXCursor expression);
  std::string enclosing_object(const Value& pointer, const SourceType& record);
  Value cast(CXCursor expression, CXCursor operand, const std::string& written_type);
  Value vector_literal(CXCursor list, const SourceType& type);

  // operators.cpp
  Value unary(CXCursor expression);
  Value binary(CXCursor expression);
  Value update(CXCursor expression, const std::string& operation, bool gives_old_value);
  std::string bitwise_mask(const std::string& operation, const Value& left, const Value& right,
                           const SourceType& type, CXCursor expression);
  Value arithmetic(const std::string& operation, const Value& left, const Value& right,
                   const SourceType& type, CXCursor expression);
  Value moved(Value pointer, CXCursor cursor, const std::string& operation, const Value& offset);
  Value logical(CXCursor expression, bool is_and);
  Value choice(CXCursor expression);
  std::string voted(const std::string& own, CXCursor expression, Together voters, bool to_barrier);

  const Collectives& collectives_;
  CursorMap<bool> constants_;
};

// A call of one of the program's functions, or of a built-in one.
Value checked_call(CXCursor call, Expressions& expressions);

// What goes with a function's argument or result, as a Value without a text.
Value passed_value(std::size_t number);
void pass_value(std::size_t number, const Value& value, const SourceType& type, Expressions& to);

} // namespace cldbg::instrument::checker
