#pragma once

#include "runner/device/program.hpp"

namespace cldbg {

// One __kernel function of a built program.
struct Kernel {
  Shared<cl_kernel> handle;
  std::string symbol; // The runtime's name for it, where the signature has the source's.
  SourceFunction signature;
  Sizes required_group;     // Three sizes from reqd_work_group_size, or none.
  std::size_t group_size;   // The device promises groups of this size, and may run larger ones.
  std::size_t local_bytes;  // What its own __local variables take.
  std::string source_error; // Why a parameter's type or name may be unknown.
};

// The kernel NAME; if that is empty, testkernel or the only one. Throws Error.
Kernel create_kernel(const Device& device, const DeviceProgram& program, std::string name);

} // namespace cldbg
