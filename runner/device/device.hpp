#pragma once

#include "lib/base/support/error.hpp"
#include "lib/host/cldbg_host.h"
#include "lib/host/traits.h"
#include "lib/opencl/launch/launch.hpp"
#include "lib/opencl/launch/outcome.hpp"
#include "lib/opencl/toolchains/devices.hpp"

#include <memory>

namespace cldbg {

// An OpenCL object that is released with its last copy.
template <class Pointer>
using Shared = std::shared_ptr<std::remove_pointer_t<Pointer>>;

// An Error with lines to show before its one-line cause.
class DetailedError : public Error {
public:
  DetailedError(const std::string& cause, std::string text, int status = exit_cannot_run)
      : Error(cause, status), details(std::move(text)) {}
  std::string details;
};

Failure failure_of(const std::string& stage, const std::exception& thrown);

// Throws Error unless CODE is CL_SUCCESS.
void check(cl_int code, const std::string& call);

// A string from the host library, which is then freed.
std::string take_string(char* text);

struct DeviceLimits {
  std::size_t buffer_bytes, memory_bytes, local_bytes, constant_bytes, work_items, group_size;
  Sizes group_sizes, image2d_sizes, image3d_sizes;
  std::size_t image_layers;
  bool images;
};

// The device that the runner uses, with its one context and its one queue.
struct Device {
  cl_device_id id;
  const cldbg_profile* profile;
  DeviceName name;
  DeviceLimits limits;
  unsigned language; // OpenCL C 1.2 is 12.
  Shared<cl_context> context;
  Shared<cl_command_queue> queue;
  const char* fatal_error_mark = nullptr; // For a FatalErrorWatch around each launch.

  const cldbg_traits& traits() const { return *cldbg_profile_traits(profile); }
};

// The device that the environment chooses. Throws Error.
Device open_device();

// Each device that the environment allows, or only the first, which it chooses. Throws Error.
std::vector<DeviceFacts> describe_devices(bool only_chosen);

// Why the device cannot run the launch's test, or nothing.
std::string unmet_requirement(const Device& device, const Launch& launch);

} // namespace cldbg
