// The files that a command line names: whether an input is of the command's kind, and whether an
// output may be replaced.
#pragma once

#include "lib/opencl/launch/run_options.hpp"

#include <filesystem>

namespace cldbg {

// Throws Error if PATH is a recording, a host program, a whole capture or a run's results, and
// names the commands that take it. Otherwise it returns the kernel's file, which may lie in a
// folder PATH.
std::string kernel_input(const std::string& path);

void add_launch_number_option(OptionParser& parser, unsigned long long& number, const char* help);

// If INPUT is a whole capture and NUMBER is not 0, INPUT becomes that launch, and NUMBER 0.
void choose_launch(std::string& input, unsigned long long& number);

// The launches that RUN makes of its file, which may be a source, a binary or a dump.
std::vector<Launch> launches_of(const RunOptions& run);

// Throws Error unless each --save of RUN, and RECORDING if it is not empty, names a file that can
// be made. Without --force, an existing file must be of the kind to be written, and no input of
// RUN.
void check_outputs(const RunOptions& run, const std::string& recording, bool is_forced);
void add_force_option(OptionParser& parser, bool& is_forced);

} // namespace cldbg
