// "cldbg compare" of two runs of a program: the first launch and buffer where they part.
#pragma once

#include "lib/opencl/clc/tolerance.hpp"
#include "runner/cli/commands.hpp"

#include <filesystem>

namespace cldbg {

struct ComparedRun {
  std::filesystem::path capture;
  Words program; // With "--" and its options before it, if the capture will not last.
};

// Prints the parting, and returns the command's status.
int compare_captures(const ComparedRun& a, const ComparedRun& b, const Tolerance& tolerance);

} // namespace cldbg
