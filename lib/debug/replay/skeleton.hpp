// A compiled skeleton (see skeleton_source.hpp), and where everything lies in it. OpenCL C has no
// recursion, so each function's frame and each variable has one address for the whole replay.
#pragma once

#include "lib/debug/replay/lines.hpp"
#include "lib/debug/replay/sources.hpp"

namespace cldbg::replay {

using Address = std::uint64_t;

// A function's result lies here, unless registers hold it. The stack is below.
constexpr Address result_address = 0x7000'1000;

struct Skeleton {
  struct Function {
    Address entry = 0;
    Address frame = 0; // The caller's frame address lies there, and then the return address.
    // Some call returns unwritten bytes, which gdb would read from a register as zeros.
    bool hides_result = false;
  };
  struct Pieces {
    Address first = 0;
    Address second = 0; // Zero if the line has none.
  };

  std::filesystem::path file;
  SavedSources sources;
  LineTable table;
  std::vector<Pieces> pieces; // For each line.
  std::vector<Function> functions;
  std::vector<Address> regions;
  Function launcher;
  Address code_start = 0;
  std::string code; // gdb reads it to find the end of a prologue.
};

// Writes the skeleton and the sources into FOLDER. The recording's chosen work-item must have an
// event. Throws Error.
Skeleton build_skeleton(const recording::Recording& recording, const std::filesystem::path& folder);

} // namespace cldbg::replay
