// The kernels of a SPIR-V module. A runtime need not tell their parameters, so cldbg reads them.
#pragma once

#include "lib/opencl/binary/container.hpp"
#include "lib/opencl/source/info.hpp"

namespace cldbg {

// What a SPIR-V module declares of its kernels.
struct SpirvModule {
  std::string version; // "1.2"
  // A function for each kernel, with only its name and parameters. A parameter without a name is
  // called by its index. Integers are signed unless the module says otherwise.
  SourceInfo declarations;
  std::vector<KernelFacts> kernels; // The same ones, with their required group sizes.
};

// Throws Error if the module is damaged.
SpirvModule read_spirv(std::string_view bytes);

// The parameters as a runtime would describe them.
std::vector<KernelArgument> declared_arguments(const SourceFunction& kernel);

} // namespace cldbg
