// PoCL compiles a kernel anew for each group size, into KERNEL/8-1-1-goffs0-smallgrid/KERNEL.so.
#pragma once

#include "lib/opencl/dump/dump.hpp"

namespace cldbg {

struct Specialisation {
  Sizes group_size; // Three sizes, or none for code that serves every size.
  bool needs_zero_offset = false;
  bool needs_small_grid = false;
};

Specialisation specialisation_of(const std::filesystem::path& object);

// The name of the folder that PoCL would make for LAUNCH, which must have a local size.
std::string specialisation_name(const Launch& launch);

// Makes PoCL, in this process, add such code for every kernel to the binaries that it hands out.
void request_specialisation(const std::string& name);

// Fills in DumpedObject::launches. The launches must name their kernels.
void assign_launches(DumpedDevice& device, const std::vector<Launch>& launches);

} // namespace cldbg
