// Getting a program's binary from its runtime, in children.
#pragma once

#include "lib/opencl/dump/request.hpp"

namespace cldbg {

struct BuiltProgram {
  BuildFacts facts;
  std::string binary; // Empty if the request's input is a binary already.
  std::string log;
  SourceInfo source;
};

// One for each device: the one that the request names, or else all of the chosen platform. Each
// binary holds the code for the launches. Throws Error.
std::vector<BuiltProgram> build_for_devices(const DumpRequest& request);

} // namespace cldbg
