#pragma once

#include "lib/base/process/descriptor.hpp"
#include "lib/base/process/process.hpp"

#include <sys/types.h>

namespace cldbg {

// A started child, as its parent holds it. See keeper.hpp for the keeper and its lifeline.
struct Spawned {
  pid_t keeper = -1;
  Descriptor lifeline;
  Descriptor out, err; // Open if captured. Reading them does not block.
};

Spawned spawn(const Process& process);

} // namespace cldbg
