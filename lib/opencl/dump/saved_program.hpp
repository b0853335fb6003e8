// A binary or a dump folder, in the place of a kernel file.
#pragma once

#include "lib/base/support/files.hpp"
#include "lib/opencl/dump/dump.hpp"
#include "lib/opencl/launch/kernel_file.hpp"

namespace cldbg {

// read_container, with the name of the file in its errors.
Container read_container_in(const fs::path& file, std::string_view bytes);

// Whether PATH is a program binary, of a known format or not, rather than source.
bool is_binary_file(const fs::path& path);

bool is_spirv_file(const fs::path& path);

// The launches in NAME.launch, beside the module NAME.spv, which has no comments to hold them.
std::vector<Launch> launches_beside(const fs::path& module);

// Whether PATH is a program binary or a dump folder.
bool is_saved_program(const fs::path& path);

// The one .cl or .spv file of a folder that is no dump, such as a captured launch. Any other PATH
// as it is.
std::string kernel_file_in(const std::string& path);

class SavedProgram {
public:
  // A binary that lies in a dump comes with that dump's launches and signatures.
  explicit SavedProgram(fs::path path);

  const Dump& dump() const { return dump_; }
  // The dump's launches, as if a file stated them.
  KernelFile kernel_file() const;

  struct Binary {
    fs::path file;
    std::string bytes;
    Format format = Format::unknown;
  };
  // Runtimes trust what they are given, so this throws Error if the binary is damaged, or is known
  // to be for another device.
  Binary binary_for(const DeviceName& device) const;

private:
  fs::path path_;
  fs::path folder_; // That the dump's paths start from.
  Dump dump_;
};

} // namespace cldbg
