#include "lib/opencl/toolchains/runtimes.hpp"

#include "lib/base/options/parser.hpp"
#include "lib/base/process/descriptor.hpp"
#include "lib/base/support/cache.hpp"
#include "lib/base/support/error.hpp"
#include "lib/base/support/files.hpp"
#include "lib/base/support/text.hpp"
#include "lib/host/cldbg_host.h"
#include "lib/opencl/toolchains/toolchains.hpp"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <fcntl.h>
#include <unistd.h>

namespace cldbg {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> icd_files(const fs::path& folder) {
  auto files = sorted_entries(folder);
  std::erase_if(files, [](const fs::path& file) { return file.extension() != ".icd"; });
  return files;
}

// FILE is an .icd file, or the library itself.
fs::path library_named_by(const fs::path& file) {
  return file.extension() == ".icd" ? fs::path(trim(read_text(file))) : file;
}

} // namespace

// Khronos's loader takes only a folder in OCL_ICD_VENDORS, and puts the libraries that
// OCL_ICD_FILENAMES names before that folder's. ocl-icd does not read the second variable.
std::map<std::string, std::string> Runtime::environment() const {
  // CUDA's loader joins the folder and a file's name with nothing between them.
  if (fs::is_directory(vendors))
    return {{"OCL_ICD_VENDORS", vendors / ""}, {"OCL_ICD_FILENAMES", ""}};
  return {{"OCL_ICD_VENDORS", vendors}, {"OCL_ICD_FILENAMES", library_named_by(vendors)}};
}

fs::path Runtime::library_folder() const {
  const std::vector<fs::path> files =
      fs::is_directory(vendors) ? icd_files(vendors) : std::vector{vendors};
  const fs::path library = files.empty() ? "" : library_named_by(files.front());
  // Intel's runtime lies in a folder of its own below lib/.
  for (fs::path folder = library.parent_path(); folder.has_relative_path();
       folder = folder.parent_path())
    if (folder.filename() == "lib" || folder.filename() == "lib64")
      return folder;
  return library.parent_path();
}

std::vector<Runtime> installed_runtimes() {
  std::vector<Runtime> runtimes;
  const auto add = [&](std::string name, const fs::path& vendors) {
    if (std::ranges::find(runtimes, name, &Runtime::name) != runtimes.end())
      name += "-" + std::to_string(runtimes.size());
    runtimes.push_back({name, vendors});
  };
  for (const auto& file : icd_files("/etc/OpenCL/vendors"))
    add(file.stem(), file);
  for (const auto& folder : toolchain_folders())
    if (const fs::path vendors = folder / "etc/OpenCL/vendors"; !icd_files(vendors).empty())
      add(folder.filename(), vendors);
  // The loader also takes a library in place of an .icd file.
  for (const cldbg_traits& traits : runtime_traits())
    for (const fs::path library : split(traits.libraries ? traits.libraries : "", ':'))
      if (fs::exists(library))
        add(traits.profile->name, library);
  return runtimes;
}

Runtime find_runtime(const std::string& wanted) {
  std::string names;
  for (const auto& runtime : installed_runtimes()) {
    if (runtime.name == wanted)
      return runtime;
    names += (names.empty() ? "" : ", ") + runtime.name;
  }
  const fs::path path = fs::absolute(wanted);
  if (path.extension() == ".icd" && fs::is_regular_file(path))
    return {path.stem(), path};
  if (!icd_files(path).empty())
    return {wanted, path};
  throw Error("--runtime: '" + wanted + "' is not an .icd file, a folder of them, or an " +
              "installed runtime (" + (names.empty() ? "there is none" : names) + ")");
}

std::span<const cldbg_traits> runtime_traits() {
  std::size_t count = 0;
  const cldbg_traits* first = cldbg_all_traits(&count);
  return {first, count};
}

std::map<std::string, std::string> kernel_cache_environment(const fs::path& folder) {
  std::map<std::string, std::string> variables;
  for (const cldbg_traits& traits : runtime_traits())
    if (traits.cache_variable)
      variables[traits.cache_variable] = fs::absolute(folder);
  return variables;
}

std::map<std::string, std::string> bitcode_environment() {
  std::map<std::string, std::string> variables;
  for (const cldbg_traits& traits : runtime_traits())
    if (traits.bitcode_switch)
      variables[traits.bitcode_switch] = "1";
  return variables;
}

std::vector<std::string> runtime_settings() {
  const auto is_setting = [](std::string_view variable, const cldbg_traits& traits) {
    const auto starts_it = [&](std::string_view prefix) { return variable.starts_with(prefix); };
    return traits.setting_prefixes &&
           std::ranges::any_of(split(traits.setting_prefixes, ' '), starts_it) &&
           !(traits.cache_variable && starts_it(traits.cache_variable + std::string("="))) &&
           std::ranges::count(split(traits.profile->serial_environment, ' '), variable) == 0;
  };
  std::vector<std::string> settings;
  for (char** entry = environ; *entry != nullptr; ++entry)
    if (const std::string_view variable = *entry;
        variable.starts_with("OCL_ICD_") ||
        std::ranges::any_of(runtime_traits(), std::bind_front(is_setting, variable)))
      settings.emplace_back(variable);
  std::ranges::sort(settings);
  return settings;
}

fs::path lasting_kernel_cache() {
  for (const cldbg_traits& traits : runtime_traits()) {
    const char* chosen = traits.cache_variable ? std::getenv(traits.cache_variable) : nullptr;
    if (chosen == nullptr || *chosen == '\0')
      continue;
    std::error_code unwritable;
    fs::create_directories(chosen, unwritable);
    return access(chosen, W_OK) == 0 ? chosen : "";
  }
  return cache_folder("kernels", 2); // A program is AB/HASH, and a test's source sources/KEY.
}

void use_writable_kernel_cache() {
  if (can_write_user_cache())
    return;
  if (const fs::path folder = lasting_kernel_cache(); !folder.empty())
    for (const auto& [name, value] : kernel_cache_environment(folder))
      setenv(name.c_str(), value.c_str(), 1);
}

std::string kernel_cache_trouble() {
  fs::path folder = user_cache();
  for (const cldbg_traits& traits : runtime_traits())
    if (const char* chosen = traits.cache_variable ? std::getenv(traits.cache_variable) : nullptr)
      folder = chosen;
  // A file meets a quota too, which the figures of the disk do not show. It has no name to remove.
  constexpr off_t room_for_a_build = 1 << 20;
  const Descriptor file(open(folder.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0600));
  const int code = file.is_open() ? posix_fallocate(file.number(), 0, room_for_a_build) : errno;
  if (code != ENOSPC && code != EDQUOT)
    return "";
  return "the disk under the kernel cache " + folder.string() + " is full (" + std::strerror(code) +
         ")";
}

void prefer_debuggable_device() {
  constexpr const char* variable = "CLDBG_PREFER_DEBUGGABLE";
  if (const char* value = std::getenv(variable); value == nullptr || *value == '\0')
    setenv(variable, "1", 1);
}

std::map<std::string, std::string> DeviceChoice::environment() const {
  std::map<std::string, std::string> variables = {
      {"CLDBG_PLATFORM", platform}, {"CLDBG_DEVICE", device}, {"CLDBG_DEVICE_TYPE", device_type}};
  std::erase_if(variables, [](const auto& variable) { return variable.second.empty(); });
  if (!runtime.empty())
    variables.merge(find_runtime(runtime).environment());
  return variables;
}

std::vector<std::string> DeviceChoice::words() const {
  std::vector<std::string> result;
  for (const auto& [option, value] : {std::pair{"--runtime", runtime},
                                      {"--platform", platform},
                                      {"--device", device},
                                      {"--device-type", device_type}})
    if (!value.empty())
      result.insert(result.end(), {option, value});
  return result;
}

void add_device_options(OptionParser& parser, DeviceChoice& choice) {
  parser.option("--runtime", "RUNTIME", choice.runtime,
                "A name that 'cldbg doctor' lists, an .icd file or a vendors folder");
  add_device_options_without_runtime(parser, choice);
}

void add_device_options_without_runtime(OptionParser& parser, DeviceChoice& choice) {
  parser.option("--platform", "PLATFORM", choice.platform, "An index, or part of a name");
  parser.option("--device", "DEVICE", choice.device, "An index, or part of a name");
  const auto set_type = [&choice](const std::string& type) {
    if (type != "cpu" && type != "gpu")
      throw Error("--device-type: '" + type + "' is not cpu or gpu");
    choice.device_type = type;
  };
  parser.option("--device-type", "cpu|gpu", set_type, "Use only a device of this type");
}

} // namespace cldbg
