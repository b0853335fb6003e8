#pragma once

#include "lib/host/traits.h"

#include <filesystem>
#include <map>
#include <span>
#include <string>
#include <vector>

namespace cldbg {

class OptionParser;

struct Runtime {
  std::string name;              // What --runtime accepts.
  std::filesystem::path vendors; // The value of OCL_ICD_VENDORS that selects it.

  // The variables that make it the only runtime, under ocl-icd, Khronos's loader and CUDA's.
  std::map<std::string, std::string> environment() const;
  // Where the libraries that come with it lie. Empty if the dynamic linker searches for it.
  std::filesystem::path library_folder() const;
};

// The system's runtimes, then those of tools/install-toolchains.
std::vector<Runtime> installed_runtimes();

// WANTED is an installed runtime's name, an .icd file or a vendors folder. Throws Error.
Runtime find_runtime(const std::string& wanted);

// The table in lib/host/profile.c.
std::span<const cldbg_traits> runtime_traits();

// The variables that make any runtime keep its kernel cache in FOLDER.
std::map<std::string, std::string> kernel_cache_environment(const std::filesystem::path& folder);

// The variables that make any runtime keep the bitcode of its compiler's stages in that cache.
std::map<std::string, std::string> bitcode_environment();

// The user's variables that configure a runtime or the loader, each as NAME=VALUE, in order. Those
// that cldbg sets by itself are left out.
std::vector<std::string> runtime_settings();

// The kernel cache that outlasts a run: the one that the user has set, or else cldbg's own. It
// tells versions and devices apart, so all can share it. Empty if the user's cannot be written.
std::filesystem::path lasting_kernel_cache();

// Where the home folder is read-only, PoCL cannot make its kernel cache and then has no device.
// This gives it another folder, in this process and its children.
void use_writable_kernel_cache();

// That the disk under the runtimes' kernel cache is full, with the folder's name; or nothing.
std::string kernel_cache_trouble();

// Makes children take a device that a debugger can stop in, unless the user chooses one.
void prefer_debuggable_device();

// Empty fields leave the choice to the environment.
struct DeviceChoice {
  std::string runtime;
  std::string platform;
  std::string device;
  std::string device_type;

  // The variables that make a child use this device. Throws Error if the runtime is unknown.
  std::map<std::string, std::string> environment() const;
  // The options that make the same choice.
  std::vector<std::string> words() const;
};

// --runtime, --platform, --device and --device-type.
void add_device_options(OptionParser& parser, DeviceChoice& choice);

// The same without --runtime, for a command that takes several runtimes.
void add_device_options_without_runtime(OptionParser& parser, DeviceChoice& choice);

} // namespace cldbg
