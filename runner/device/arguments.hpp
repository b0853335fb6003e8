// From a launch's words to a kernel's arguments.
#pragma once

#include "runner/device/memory.hpp"
#include "runner/device/range.hpp"

#include <map>

namespace cldbg {

// The buffers and images of earlier launches, by their parameters' names.
using KeptMemory = std::map<std::string, std::shared_ptr<Memory>>;

// For each parameter, the value of the last assignment to it. Throws Error for an unknown name.
std::vector<std::optional<std::string>> values_by_parameter(const SourceFunction& signature,
                                                            const std::vector<Assignment>& given,
                                                            const std::string& option);

// One argument for each parameter, checked against the device; nothing is allocated yet. The error
// for missing or ill-typed ones shows the signature, and a command for FILE that would work.
std::vector<Argument> read_arguments(const Device& device, const Kernel& kernel,
                                     const Launch& launch, const Range& range,
                                     const KeptMemory& kept, const std::string& file);

// It must outlive the launch.
struct Binding {
  std::vector<std::shared_ptr<Memory>> memory; // For each parameter; null if it has none.
  std::vector<Shared<cl_sampler>> samplers;
};

Binding bind_arguments(const Device& device, const Kernel& kernel,
                       const std::vector<Argument>& arguments, const KeptMemory& kept);

} // namespace cldbg
