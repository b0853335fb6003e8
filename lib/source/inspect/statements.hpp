#pragma once

#include "lib/source/inspect/barriers.hpp"
#include "lib/source/inspect/rewriter.hpp"

namespace cldbg {

// What the calls of lib/gdb/markers.cl refer to. Sites and variables are numbered by their order.
struct Markers {
  struct Function {
    std::string name;
    std::string file;
    unsigned first_line = 0;
    unsigned last_line = 0;
    bool is_kernel = false;
    bool has_barriers = false;
  };
  struct Site {
    std::size_t function = 0;
    unsigned first_line = 0;
    unsigned last_line = 0; // Of the statement without the statements inside it.
  };
  struct Variable {
    std::size_t function = 0;
    std::string name;
    std::string type; // Empty if it has no name at file scope.
    unsigned first_line = 0;
    unsigned last_line = 0;
    bool is_parameter = false;
    bool is_private = true;
  };
  std::vector<Function> functions;
  std::vector<Site> sites;
  std::vector<Variable> variables;
};

// Puts marker calls into the function's body, unless that comes from a macro.
void mark_function(CXCursor function, const Barriers& barriers, Rewriter& rewriter,
                   Markers& markers);

} // namespace cldbg
