// A skeleton's line table. gdb steps by lines, and puts a breakpoint in each block that has a piece
// of a line. So the sites that follow each other on a line share their code, and one block.
#pragma once

#include "lib/debug/replay/program_text.hpp"

namespace cldbg::replay {

using recording::Id;
using recording::none;

struct Line {
  Id function = 0;
  Id first_site = 0;
  Id innermost = none; // The last variable of its block. The line itself may declare it.
  // If the line has further statements or a loop's test, a work-item can come to those from another
  // line. They have a second piece of code, which no breakpoint takes. It lies at this offset,
  // which is after a loop's body, as "until" goes by addresses.
  std::optional<std::size_t> second_piece;
};

struct Loop {
  Id test = 0; // Its site.
  LoopText text;
};

struct LineTable {
  std::vector<Line> lines; // Function by function, in the order of the text.
  // For each site. A function's start has none, nor has a closing brace that its only "return"
  // hides.
  std::vector<Id> line_of_site;
  std::vector<Loop> loops;
};

LineTable make_line_table(const recording::Program& program, const ProgramText& text);

} // namespace cldbg::replay
