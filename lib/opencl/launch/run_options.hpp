#pragma once

#include "lib/opencl/launch/launch.hpp"

namespace cldbg {

// What "cldbg run" and the general runner both take.
struct RunOptions {
  std::string file;
  Launch launch;
  std::vector<std::string> prints;
  std::vector<Assignment> saves; // The value is a file.
  unsigned long long repeat = 1;
  bool debug = false;
};

void add_run_options(OptionParser& parser, RunOptions& options);
std::vector<std::string> run_words(const RunOptions& options);

} // namespace cldbg
