#pragma once

#include "lib/opencl/dump/dump.hpp"
#include "lib/opencl/toolchains/runtimes.hpp"

namespace cldbg {

struct DumpRequest {
  std::string input;  // A kernel file or a binary.
  std::string source; // A binary's kernel file, if the user has it.
  std::string folder;
  Launch launch;
  DeviceChoice device;
  bool debug = false;
  bool no_debug_info = false;
  bool replace = false;
  unsigned long long timeout = 300; // Seconds, for one device.
};

// Writes the dump, and returns what it holds. Throws Error, and then has written nothing.
Dump make_dump(const DumpRequest& request);

} // namespace cldbg
