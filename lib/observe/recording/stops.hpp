// Where a breakpoint stops. A live session, a replay's line table and the search of a launch all
// ask here, so a breakpoint means the same on every device.
#pragma once

#include "lib/observe/recording/index.hpp"

#include <map>

namespace cldbg::recording {

// A breakpoint's place, as gdb calls it. What it does not name is empty or 0.
struct Linespec {
  std::string file, function;
  std::uint32_t line = 0;

  // As in gdb, the end of a path is enough.
  bool names_file(const std::string& path) const;
  bool operator==(const Linespec&) const = default;
};

// Reads FILE:LINE, FILE:FUNCTION, their last parts alone, and gdb's explicit locations.
Linespec read_linespec(std::string_view text);

// The words before and after the "if" in an argument of "break" or "watch".
std::pair<std::string, std::string> split_condition(std::string_view text);

class Stops {
public:
  // INDEX must outlive it.
  explicit Stops(const Index& index);

  // One site in each function that is meant. A function means its first statement.
  std::vector<Id> at(const Linespec& linespec) const;

  // What a line of a function means, in this order: the first stop that starts on the line; the
  // statement that goes on over it; the next stop; the last one. None if there is no stop.
  Id in_function(Id function, Id file, std::uint32_t line) const;

private:
  // What one file has of one function.
  struct Part {
    std::uint32_t first_line = UINT32_MAX, last_line = 0;
    std::vector<Id> stops; // In the order of the text.
    std::map<std::uint32_t, Id> first_on_line;
  };

  std::vector<Id> functions_at(Id file, std::uint32_t line, bool takes_next) const;

  const Index& index_;
  std::vector<std::map<Id, Part>> parts_; // For each file, by function.
  std::vector<Id> first_stops_;           // For each function.
};

} // namespace cldbg::recording
