#pragma once

#include "runner/cli/stops.hpp"

namespace cldbg {

struct ReplayOptions : StopOptions {
  std::string file; // Under DAP it may be empty: the editor then names it.
  bool stops_in_any_work_item = false;
};

// Returns the command's exit status.
int replay_in_gdb(ReplayOptions options);

} // namespace cldbg
