// What the commands that fill a result folder have in common.
#pragma once

#include "lib/harness/driver/matrix.hpp"
#include "lib/harness/results/folder.hpp"

namespace cldbg {

constexpr const char* default_output = "cldbg-results";

// --gdb, the runtimes, the boards and the device, known failures, time limits and caches.
void add_matrix_options(OptionParser& parser, Matrix& matrix);

// The folder of -o, or else the default. A second run beside the first takes the next free name.
ResultFolder claim_output(const std::string& wanted);

// Prints where the results are, and their summary. Returns the exit status.
int finish_run(const Run& run, const ResultFolder& folder);

} // namespace cldbg
