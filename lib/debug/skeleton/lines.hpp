// A skeleton's line table. gdb steps by lines, and puts a breakpoint in each block that has a piece
// of a line. So the sites that follow each other on a line share their code, and one block.
//
// The table makes gdb's own breakpoints stop where recording::Stops says. gdb takes the first piece
// of a line in each block, and a work-item comes to a first piece only at a site that Stops names.
#pragma once

#include "lib/observe/recording/index.hpp"

namespace cldbg::skeleton {

using recording::Id;
using recording::none;

struct Line {
  Id function = 0;
  Id first_site = 0;
  Id innermost = none;   // The last variable of its block. The line itself may declare it.
  bool is_stop = false;  // Whether a breakpoint on the line stops at the first site.
  std::vector<Id> types; // The declared types of blocks that can be named there.
  // Other lines of the file that mean this stop. Each gets an empty row before the first piece.
  std::vector<std::uint32_t> aliases;
  // A work-item that comes from another line to any other site is at a second piece of code, which
  // no breakpoint takes. It lies at this offset, which for a loop's test or step is after the
  // loop's body, as "until" goes by addresses.
  std::optional<std::size_t> second_piece;
};

struct LineTable {
  std::vector<Line> lines;      // Function by function, in the order of the text.
  std::vector<Id> line_of_site; // None for a site at which gdb is to show the line before.
};

LineTable make_line_table(const recording::Index& index);

} // namespace cldbg::skeleton
