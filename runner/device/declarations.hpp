// The runner's side of lib/observe/layer/declarations.hpp. Without a layer, these do nothing.
#pragma once

#include "lib/observe/layer/declarations.hpp"
#include "runner/device/device.hpp"

namespace cldbg {

template <class Function>
void declare_to_layer(const Device& device, const char* name, auto... arguments) {
  if (void* function =
          clGetExtensionFunctionAddressForPlatform(cldbg_device_platform(device.id, nullptr), name))
    reinterpret_cast<Function>(function)(arguments...);
}

inline void declare_memory(const Device& device, cl_mem memory, std::size_t bytes,
                           const MemoryFacts& facts) {
  declare_to_layer<DeclareMemory>(device, declare_memory_name, memory, bytes,
                                  format_memory_facts(facts).c_str());
}

inline void declare_launch_number(const Device& device, std::uint64_t number) {
  declare_to_layer<DeclareNumber>(device, declare_number_name, number);
}

} // namespace cldbg
