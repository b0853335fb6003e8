// A recording's skeleton, and where everything lies in it. OpenCL C has no recursion, so each
// function's frame and each variable has one address for the whole replay.
#pragma once

#include "lib/debug/replay/sources.hpp"
#include "lib/debug/skeleton/skeleton.hpp"

namespace cldbg::replay {

using recording::Id;
using recording::none;
using skeleton::Address;

// A function's result lies here, unless registers hold it. The stack is below.
constexpr Address result_address = 0x7000'1000;

struct Skeleton {
  struct Function {
    Address entry = 0;
    Address frame = 0; // The caller's frame address lies there, and then the return address.
    // Some call returns unwritten bytes, which gdb would read from a register as zeros.
    bool hides_result = false;
  };

  std::filesystem::path file;
  SavedSources sources;
  skeleton::Skeleton written;
  std::vector<Function> functions;
  std::vector<Address> regions;
  Function launcher;
};

// Writes the skeleton and the sources into FOLDER. The recording's chosen work-item must have an
// event. Throws Error.
Skeleton build_skeleton(const recording::Recording& recording, const std::filesystem::path& folder);

} // namespace cldbg::replay
