// What libclang leaves its callers to work out about an expression.
#pragma once

#include "lib/opencl/source/info.hpp"
#include "lib/opencl/source/inspect/unit.hpp"

#include <optional>
#include <unordered_map>
#include <unordered_set>

namespace cldbg::instrument {

struct SameCursor {
  std::size_t operator()(CXCursor cursor) const { return clang_hashCursor(cursor); }
  bool operator()(CXCursor one, CXCursor other) const { return clang_equalCursors(one, other); }
};
template <class T>
using CursorMap = std::unordered_map<CXCursor, T, SameCursor, SameCursor>;
using CursorSet = std::unordered_set<CXCursor, SameCursor, SameCursor>;

// Where a declaration's name stands.
unsigned name_offset(CXCursor declaration);

// The definition of what CURSOR names or declares; null if it lies in another program. libclang
// takes "global int count;" for none, as a later declaration might give it a value.
CXCursor definition_of(CXCursor cursor);

// The children that are expressions.
std::vector<CXCursor> operands_of(CXCursor expression);

// Whether it turns an integer into a pointer, or a pointer into one to another type.
bool converts_pointers(CXCursor code);

// Parentheses, or an implicit conversion.
bool is_transparent(CXCursor expression);
CXCursor without_transparent(CXCursor expression);

// "=", "+=", "++", "&", ","; empty for what is no unary or binary operator.
std::string_view operator_of(const TranslationUnit& unit, CXCursor expression);

// "xy" for "v.xy" and for "p->xy"; empty for what selects no components.
std::string_view selector_of(const TranslationUnit& unit, CXCursor expression);

// Whether it is an array itself, and not a parameter that was only written as one.
bool is_array(CXCursor expression);

// An object without a name, as in "(int[]){1, 2}". A vector's literal is only a value.
bool is_compound_literal(CXCursor expression);

SourceType layout_of_value(CXCursor expression);

struct Pointee {
  CXType type;
  AddressSpace space;
};
// For a pointer, and for an array as the pointer that it decays to.
std::optional<Pointee> pointee_of(CXCursor expression);

// The definition of the function that a call names, if the program has it.
std::optional<CXCursor> own_callee(CXCursor call);

// An lvalue as a root and the steps from there. "s.a[i].xy" has the variable s as its root, and
// "p[1].m" the pointer p.
struct Lvalue {
  struct Step {
    enum class Kind { member, index, components };
    Kind kind;
    std::string name;     // Of the member, or the components' selector.
    CXCursor index;       // Null for "*" and "->", which have the index 0.
    std::size_t distance; // The member's offset, an element's size, or the vector's width.
  };

  CXCursor root; // A variable's declaration, or an expression that gives a pointer.
  std::vector<Step> steps;

  bool starts_at_variable() const { return clang_isDeclaration(root.kind); }
};
// Nothing for a value that lies nowhere, such as a member of a function's result.
std::optional<Lvalue> read_lvalue(const TranslationUnit& unit, CXCursor expression);

} // namespace cldbg::instrument
