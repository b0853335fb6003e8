#pragma once

#include "lib/opencl/launch/comments.hpp"
#include "lib/opencl/launch/launch.hpp"
#include "lib/opencl/source/view.hpp"

#include <filesystem>

namespace cldbg {

constexpr std::uintmax_t max_source_bytes = std::uintmax_t{64} << 20;

// A file that the user names: the source of one or more kernels, and the launches that it states.
struct KernelFile {
  std::filesystem::path path;        // As the user named it.
  std::filesystem::path source_path; // The same, unless a piglit header names another file.
  std::string source;
  // From its launch lines, or else its piglit header. Their paths are absolute.
  std::vector<Launch> launches;
};

// Throws Error with the file and line.
KernelFile read_kernel_file(const std::filesystem::path& path);

// The launch that a "launch" directive of FILE states. Throws Error with the file and line.
Launch parse_launch_line(const Directive& directive, const std::filesystem::path& file);

// Makes the relative paths of -I and @FILE start from FOLDER.
void anchor_paths(Launch& launch, const std::filesystem::path& folder);

// What to run, at least one launch: the file's, with the command line laid over each. --kernel
// keeps only the launches of that kernel.
std::vector<Launch> launches_to_run(const KernelFile& file, const Launch& command_line);

// The source as far as it can be read with no device at hand. Throws as view_source does.
SourceView view_without_runtime(const KernelFile& file, const BuildSettings& build);

} // namespace cldbg
