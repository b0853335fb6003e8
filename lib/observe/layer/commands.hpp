// What the program's commands do to its buffers, and the mistakes that follow from that.
#pragma once

#include "lib/observe/layer/calls.hpp"
#include "lib/observe/layer/memory_records.hpp"

namespace cldbg::layer {

// Takes note of a call that has succeeded, and passes its mistakes to REPORT.
void follow_call(const Call& call, void (*report)(Mistake));

KnownMemory known_memory(cl_mem memory);
std::optional<KnownMemory> shared_memory_at(const void* pointer);
void forget_shared_memory(const void* pointer);

// A launch counts as writing all that its parameters' types allow, unless a check knows better.
struct LaunchEffects {
  std::vector<bool> is_written;    // For each argument.
  std::vector<KnownMemory> memory; // What had unwritten bytes, with those that are left.
};
// For the launch that this thread is making. They apply when its call returns.
void note_effects_of_launch(LaunchEffects effects);

} // namespace cldbg::layer
