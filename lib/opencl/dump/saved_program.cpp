#include "lib/opencl/dump/saved_program.hpp"

#include "lib/base/support/error.hpp"
#include "lib/opencl/dump/manifest.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace cldbg {
namespace {

// The profile of the only runtime that writes the format, or "" if several may.
std::string_view runtime_of(Format format) {
  switch (format) {
  case Format::pocl:
    return "pocl";
  case Format::intel:
    return "intel";
  case Format::ptx:
    return "nvidia";
  default:
    return "";
  }
}

std::vector<fs::path> files_in(const fs::path& folder, const char* extension) {
  std::vector<fs::path> files;
  for (const auto& file : fs::directory_iterator(folder))
    if (file.path().extension() == extension)
      files.push_back(file.path());
  return files;
}

} // namespace

Container read_container_in(const fs::path& file, std::string_view bytes) {
  try {
    return read_container(bytes);
  } catch (const Error& failure) {
    throw Error(file.string() + ": " + failure.what());
  }
}

bool is_binary_file(const fs::path& path) {
  if (path.extension() == ".cl" || !fs::is_regular_file(path))
    return false;
  const std::string start = read_start(path);
  return path.extension() == ".bin" || path.extension() == ".ptx" || path.extension() == ".spv" ||
         detect_format(start) != Format::unknown || start.find('\0') != std::string::npos;
}

bool is_spirv_file(const fs::path& path) {
  return is_binary_file(path) && detect_format(read_start(path)) == Format::spirv;
}

std::vector<Launch> launches_beside(const fs::path& module) {
  const fs::path file = fs::path(module).replace_extension(".launch");
  if (!is_spirv_file(module) || !fs::exists(file))
    return {};
  std::vector<Launch> launches = read_kernel_file(file).launches;
  if (launches.empty())
    throw error_at(file, 1, "there is no '// cldbg: launch' line");
  for (Launch& launch : launches)
    launch.line = 0; // It is no line of the module.
  return launches;
}

bool is_saved_program(const fs::path& path) {
  return fs::is_directory(path) ? fs::exists(path / manifest_name) : is_binary_file(path);
}

std::string kernel_file_in(const std::string& path) {
  if (!fs::is_directory(path) || is_saved_program(path))
    return path;
  const std::vector<fs::path> kernels = files_in(path, ".cl");
  if (const auto modules = files_in(path, ".spv"); kernels.empty() && modules.size() == 1)
    return modules.front();
  if (kernels.size() != 1)
    throw Error(fmt::format("{} is a folder with {} .cl files; name a kernel file, a dump or a "
                            "captured launch",
                            path, kernels.size()));
  return kernels.front();
}

SavedProgram::SavedProgram(fs::path path) : path_(std::move(path)) {
  if (fs::is_directory(path_)) {
    folder_ = path_;
    dump_ = read_manifest(folder_);
    return;
  }
  folder_ = fs::weakly_canonical(fs::absolute(path_)).parent_path().parent_path();
  try {
    dump_ = read_manifest(folder_);
  } catch (const Error&) { // It is not in a dump, then.
  }
  std::erase_if(dump_.devices, [&](const DumpedDevice& device) {
    std::error_code missing;
    return !fs::equivalent(folder_ / device.binary, path_, missing);
  });
  if (dump_.devices.empty()) {
    folder_.clear();
    dump_ = {.launches = launches_beside(path_), .devices = {{.binary = path_}}};
  }
}

KernelFile SavedProgram::kernel_file() const {
  return {.path = path_, .launches = dump_.launches};
}

SavedProgram::Binary SavedProgram::binary_for(const DeviceName& device) const {
  const auto saved = std::find_if(dump_.devices.begin(), dump_.devices.end(), [&](const auto& one) {
    return one.device.value_or(device) == device;
  });
  if (saved == dump_.devices.end()) {
    std::string others;
    for (const DumpedDevice& other : dump_.devices)
      others += (others.empty() ? "" : " and ") + describe_device(*other.device);
    throw Error(fmt::format("{} was built for another device: {}, not {}; choose that one with "
                            "--runtime and --device, or dump the source again",
                            path_.string(), others, describe_device(device)));
  }

  Binary binary{folder_ / saved->binary, read_bytes(folder_ / saved->binary, max_binary_bytes)};
  const Format format = binary.format = read_container_in(binary.file, binary.bytes).format;
  if (binary.file.extension() == ".spv" && format != Format::spirv)
    throw Error(binary.file.string() + ": it does not start as a little-endian SPIR-V module does");
  if (!saved->binary_sha256.empty() && sha256_of(binary.file) != saved->binary_sha256)
    throw Error(binary.file.string() + ": corrupt, or changed since the dump was made; to run it " +
                "all the same, copy it out of the dump");
  if (const auto runtime = runtime_of(format); !runtime.empty() && runtime != device.runtime)
    throw Error(fmt::format("{} was built for another device: it is {}, which {} cannot load; "
                            "choose its runtime with --runtime",
                            path_.string(), format_phrase(format), describe_device(device)));
  return binary;
}

} // namespace cldbg
