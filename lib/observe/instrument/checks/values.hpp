// An expression of the checked program. Each text is free of side effects, binds as tightly as a
// name, and is valid once the function's steps so far have been made.
#pragma once

#include "lib/observe/instrument/checks/program.hpp"

namespace cldbg::instrument::checker {

struct Value {
  std::string text;
  std::string unwritten; // The mask of its lanes (accesses.cl); empty if all are written.
  std::string marks;     // A struct has these in place of a mask: the number of the first.
  // A pointer's object, and its offset in the root.
  std::string object = "__cldbg_null_object", at = "0";
  // For "&s.x", the object of s: a cast or a vload may mean the members after x too.
  std::string whole_object;
};

// An lvalue.
struct Target {
  struct Index {
    std::string text;
    std::size_t count, element_size, name;
  };

  Shadow::Form form = Shadow::Form::none;
  std::string text;
  SourceType type;
  CXCursor cursor;
  std::vector<Index> indexes; // Into arrays and vectors of known sizes.

  // If it is some lanes of a vector, TEXT and TYPE are the whole vector's.
  std::string selector;
  std::vector<std::string> lanes;

  // For Form::variables, these name the variables that go with it.
  Value shadows;

  // The rest is for Form::memory.
  AddressSpace space = AddressSpace::private_memory;
  bool may_be_generic = false;
  std::string at = "0";
  std::string start = "0", shift = "0";      // Of the root's marks or cells.
  CXCursor variable = clang_getNullCursor(); // The root, if it is named.
  std::string object;                        // Or else that of the pointer that leads there.
  std::size_t alignment = 1;
  checks::Site::Scope scope = checks::Site::Scope::device; // Of an atomic access.
  bool is_followed = false; // By another member or element, in what the pointer leads to.
  struct Part {
    std::string at;
    std::size_t size, name;
    bool is_array;
    bool may_start_struct = false; // A first member, or a row.
  };
  // The members and arrays that hold it, from the outermost on. A pointer to it may reach only
  // these.
  std::vector<Part> parts;
  // The arrays that it was then indexed in. They do not limit a pointer to a plain element, which
  // programs use to go through all rows.
  std::vector<Part> rows;

  void limit_to(const Part& part) {
    parts.insert(parts.end(), rows.begin(), rows.end());
    rows.clear();
    parts.push_back(part);
  }
};

// Both masks may be empty.
std::string either(const std::string& mask, const std::string& other);
std::string or_zero(const std::string& text);
// Without the bits of lanes that the type lacks.
std::string lanes_of(const std::string& mask, const SourceType& type);
// The mask of a vector with these lanes of another.
std::string selected_mask(const std::string& mask, const std::vector<std::string>& lanes);
// The mask of the lanes that a vector of integers chooses with its highest bits.
std::string sign_mask(const std::string& vector, const SourceType& type);

// For a cast.
std::string pointer_type_of(CXCursor pointer, const CheckedProgram& program);
std::string untyped_pointer(AddressSpace space);

} // namespace cldbg::instrument::checker
