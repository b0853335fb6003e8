#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace cldbg {

class OptionParser;

struct Runtime {
  std::string name;              // What --runtime accepts.
  std::filesystem::path vendors; // The value of OCL_ICD_VENDORS that selects it.
};

// The system's runtimes, then those of tools/install-toolchains.
std::vector<Runtime> installed_runtimes();

// WANTED is an installed runtime's name, an .icd file or a vendors folder. Throws Error.
Runtime find_runtime(const std::string& wanted);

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
