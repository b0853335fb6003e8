// What an emitter needs of a program beside its index: the cursors of its functions and variables,
// and the places in the text where code can be added.
#pragma once

#include "lib/observe/instrument/indexer.hpp"

#include <deque>

namespace cldbg::instrument {

struct Function {
  std::size_t number = 0; // Its place in Outline::functions, and in the index.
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
  Id start_site = none, end_site = none;
};

struct Variable {
  std::size_t number = 0; // Its place in Outline::variables.
  std::size_t function = 0;
  std::string name;
  CXCursor cursor;
  // Its layout. An array parameter is the pointer that it decays to.
  SourceType type;
  AddressSpace space = AddressSpace::private_memory;
  Span scope;              // From its name on.
  unsigned first_line = 0; // Of its declaration.
  unsigned last_line = 0;  // Of its scope.
  bool is_parameter = false;
  bool has_initializer = false;
  bool is_addressable = false; // Not so an image, a sampler, an event or a block.
  Id region = none;            // In the index, which has no parameter without a name.
};

// Where the code of a site goes.
struct Anchor {
  enum class Kind {
    in_block,       // Statements can stand there.
    as_body,        // Before the one statement that a branch or a loop has without braces.
    before_operand, // Before an expression, to which a comma can join another.
    as_test,        // Where a "for" has left out its test.
  };

  unsigned offset = 0;
  Kind kind = Kind::in_block;
  // The code of a function's closing brace also goes into each "return", whose scope is another.
  // For each name that matters there, this has the offset from which the name means at a "return"
  // what it means at the brace. That is "never" if an inner block hides the name from a "return".
  std::map<std::string, unsigned> known_from;
  static constexpr unsigned never = UINT32_MAX;
};

// The lists are in the order of the walk, and references into them stay valid.
struct Outline {
  std::deque<Function> functions;
  std::deque<Variable> variables;
  std::deque<Anchor> anchors; // For each site of the index.
};

} // namespace cldbg::instrument
