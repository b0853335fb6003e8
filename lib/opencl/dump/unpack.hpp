#pragma once

#include "lib/opencl/dump/staging.hpp"

namespace cldbg {

struct KnownSource {
  fs::path file;
  SourceInfo info;
};

// Stages BINARY below FOLDER with its members and their listings, and tells what it holds. KERNELS
// is what a runtime said about them, if one was asked. SOURCE may be null. Throws Error if the
// binary is damaged.
DumpedDevice unpack_binary(std::string_view binary, std::vector<KernelFacts> kernels,
                           const KnownSource* source, const std::string& folder, Staging& staging);

} // namespace cldbg
