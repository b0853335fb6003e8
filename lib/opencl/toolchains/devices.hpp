// What a device is. cldbg-runner asks OpenCL and prints it, and other programs read that.
#pragma once

#include "lib/base/process/process.hpp"

#include <string>
#include <string_view>
#include <vector>

namespace cldbg {

struct DeviceFacts {
  std::string index; // The value for --device.
  std::string name;
  std::string type; // cpu, gpu or other.
  std::string platform;
  std::string runtime; // Its profile's name.
  std::string version; // The runtime's.
  std::string llvm;    // The version of LLVM that the platform says it has, or nothing.
  std::string library; // The file of the runtime that the loader has opened.
  std::string extensions;
  bool images = false;
  bool runs_on_host = false; // Whether a host debugger can stop in its kernels.

  bool has_extension(std::string_view extension) const;
  bool operator==(const DeviceFacts&) const = default;
};

// "KEY VALUE" lines, of which "index" is the first. The DejaGnu library reads them too.
std::string format_device_facts(const DeviceFacts& facts);

// cldbg-runner, the one program that calls OpenCL.
std::filesystem::path runner_program();

// The child that lists every device which ENVIRONMENT allows.
Process device_listing(Environment environment);

// The devices that such a child has printed. Throws Error with the cause if there is none.
std::vector<DeviceFacts> read_device_listing(const ProcessResult& result);

// The device that ENVIRONMENT chooses. Throws Error.
DeviceFacts describe_chosen_device(Environment environment);

} // namespace cldbg
