// Checking the program's launches, on its own device and with its own memory.
#pragma once

#include "lib/observe/check/findings.hpp"
#include "lib/observe/layer/calls.hpp"
#include "lib/observe/layer/saved_launch.hpp"

namespace cldbg::layer {

struct CheckedCall {
  checks::Results results;
  std::shared_ptr<SavedLaunch> saved; // With a copy of its inputs.
  std::string obstacle;               // Why it cannot be saved.
};

// These make the launch with checks, and throw only if they have not made it. If the device fails
// in it, it is named as missed, and has no result.
std::optional<CheckedCall> check_launch(const LaunchCall& call, bool may_be_saved);
void check_and_count(const LaunchCall& call);

// Adds it to this process's tally, unless it is allowed. Throws Error.
void count_mistake(const Mistake& mistake);

} // namespace cldbg::layer
