// What the walk finds in a program: its functions and their variables.
#pragma once

#include "lib/opencl/source/info.hpp"
#include "lib/opencl/source/inspect/unit.hpp"

#include <deque>

namespace cldbg::instrument {

struct Function {
  std::size_t number = 0; // Its place in Outline::functions.
  std::string name;       // A block or a lambda has none.
  CXCursor cursor;
  Span body; // With its braces.
  // Where statements can be added first: after the brace and the pragmas that must follow it.
  unsigned entry = 0;
  std::string file;
  unsigned first_line = 0;
  unsigned last_line = 0;
  bool is_kernel = false;
  bool is_called = false;    // By a function of this program.
  bool has_barriers = false; // Its own, or those of a function that it calls.
  // Whether a CPU runtime may change over to another work-item in it.
  bool may_switch = false;
};

struct Variable {
  std::size_t number = 0; // Its place in Outline::variables.
  std::size_t function = 0;
  std::string name;
  CXCursor cursor;
  // Its layout. An array parameter is the pointer that it decays to.
  SourceType type;
  // Its type as it can be written at file scope; empty if it cannot.
  std::string type_name;
  AddressSpace space = AddressSpace::private_memory;
  Span scope;              // From its name on.
  unsigned first_line = 0; // Of its declaration.
  unsigned last_line = 0;  // Of its scope.
  bool is_parameter = false;
  bool has_initializer = false;
  bool is_addressable = false; // Not so an image, a sampler, an event or a block.
};

// Both lists are in the order of the walk, and references into them stay valid.
struct Outline {
  std::deque<Function> functions;
  std::deque<Variable> variables;
};

} // namespace cldbg::instrument
