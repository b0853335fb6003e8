// The grammar of expressions. parser.hpp and evaluator.hpp give its trees a meaning.
#pragma once

#include "lib/opencl/clc/tokens.hpp"

#include <functional>

namespace cldbg::clc {

// The comment says what the word of such a node holds.
enum class Form {
  variable,       // Any name. For a debugger, also "$name", "file::name" or a string in quotes.
  literal,        // Its text.
  unary,          // The operator.
  binary,         // The operator.
  conditional,    // "?:"
  cast,           // The type as written, but "int [4] *" for "int (*)[4]".
  vector_literal, // The type.
  member,         // ".name" or "->name", of a record or a vector.
  subscript,      // "[]"
  call,           // sizeof, vec_step or a function's name.
  type_query,     // "sizeof(TYPE)" or "vec_step(TYPE)".
  opaque,         // Text that only the device can evaluate; the operands are its variables.
  assignment,     // The operator. It is "++" or "--" before a lone operand.
  postfix,        // "++" or "--".
  repetition,     // GDB's "@".
  list,           // GDB's "{}".
};

struct Syntax {
  Form form = Form::variable;
  std::string word;
  std::vector<Syntax> operands;
};

constexpr int max_nesting = 200;

// Whether the word can only qualify a type: "const", "__global".
bool is_qualifier(std::string_view word);

using NameTest = std::function<bool(const std::string&)>;

// IS_TYPEDEF tells which of the program's names are types. Throws Invalid for bad syntax, and Error
// past the limits of length and nesting.
Syntax parse_syntax(const Tokens& tokens, const NameTest& is_typedef,
                    const NameTest& is_vector_type = nullptr);

} // namespace cldbg::clc
