// From a launch's words to a kernel's arguments.
#pragma once

#include "runner/device/memory.hpp"
#include "runner/device/range.hpp"

namespace cldbg {

using KeptMemory = MemoryByName<Memory>;

// One argument for each parameter, checked against the device; nothing is allocated yet. The error
// for missing or ill-typed ones shows the signature, and a command for FILE that would work.
std::vector<Argument> read_arguments(const Device& device, const Kernel& kernel,
                                     const Launch& launch, const Range& range,
                                     const KeptMemory& kept, const std::string& file);

// The objects that a kernel's arguments refer to. It must outlive the launch.
struct Binding {
  std::vector<std::shared_ptr<Memory>> memory; // For each parameter; null if it has none.
  std::vector<Shared<cl_sampler>> samplers;
};

Binding bind_arguments(const Device& device, const Kernel& kernel,
                       const std::vector<Argument>& arguments, const KeptMemory& kept);

} // namespace cldbg
