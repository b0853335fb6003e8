// NVIDIA's runtime hands out PTX text as the binary.
#pragma once

#include "lib/opencl/binary/container.hpp"

#include <map>

namespace cldbg {

// A .loc directive: the instructions after it come from this line of the source.
struct PtxLocation {
  std::size_t ptx_line = 0; // From 0.
  std::uint64_t file = 0;
  std::uint64_t line = 0;
};

struct PtxModule {
  std::string version;
  std::vector<KernelFacts> kernels;
  std::map<std::uint64_t, std::string> files;
  std::vector<PtxLocation> locations;
};

bool is_ptx(std::string_view bytes);

// Throws Error if the text stops in the middle of a function.
PtxModule read_ptx(std::string_view text);

} // namespace cldbg
