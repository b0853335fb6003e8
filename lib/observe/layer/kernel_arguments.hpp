// What each kernel was last given, however the program has set it.
#pragma once

#include "lib/observe/layer/layer.hpp"

#include <cstring>
#include <optional>

namespace cldbg::layer {

struct GivenArgument {
  std::size_t size = 0;              // 0 if it is not set, or is a bare pointer.
  std::optional<std::string> bytes;  // None for __local memory.
  std::optional<const void*> shared; // The pointer, if it is one to shared virtual memory.

  // Null unless it has the size of one.
  template <typename Handle>
  Handle handle() const {
    Handle value = nullptr;
    if (bytes && size == sizeof(void*))
      std::memcpy(&value, bytes->data(), size);
    return value;
  }
};

struct GivenArguments {
  std::vector<GivenArgument> values;
  std::vector<const void*> reachable; // The shared virtual memory that clSetKernelExecInfo names.
  std::string gap;                    // Why the kernel may use more than these, if it may.

  bool uses_shared_memory() const;
};

GivenArguments given_arguments(cl_kernel kernel);

// Makes TABLE note them, around the calls that it has.
void watch_kernel_arguments(cl_icd_dispatch& table);

} // namespace cldbg::layer
