#include "lib/source/device_options.hpp"

#include "lib/support/text.hpp"

#include <cstdlib>
#include <memory>

namespace cldbg {
namespace {

std::string device_text(cl_device_id device, cl_device_info what) {
  const std::unique_ptr<char, void (*)(void*)> text(cldbg_device_string(device, what, nullptr),
                                                    std::free);
  return text ? text.get() : "";
}

std::vector<cl_name_version> features_of(cl_device_id device) {
  std::size_t bytes = 0;
  if (clGetDeviceInfo(device, CL_DEVICE_OPENCL_C_FEATURES, 0, nullptr, &bytes) != CL_SUCCESS)
    return {};
  std::vector<cl_name_version> features(bytes / sizeof(cl_name_version));
  clGetDeviceInfo(device, CL_DEVICE_OPENCL_C_FEATURES, bytes, features.data(), nullptr);
  return features;
}

} // namespace

std::vector<std::string> device_options(cl_device_id device) {
  std::string extensions = "-cl-ext=-all,+cl_clang_storage_class_specifiers";
  const std::string listed = device_text(device, CL_DEVICE_EXTENSIONS);
  std::vector<std::string> words;
  for (const std::string_view name : split(listed, ' ')) {
    if (name.empty())
      continue;
    extensions += ",+" + std::string(name);
    words.push_back("-D" + std::string(name));
  }
  for (const cl_name_version& feature : features_of(device))
    extensions += std::string(",+") + feature.name;
  words.push_back(extensions);
  cl_bool has_images = CL_FALSE;
  clGetDeviceInfo(device, CL_DEVICE_IMAGE_SUPPORT, sizeof has_images, &has_images, nullptr);
  if (has_images)
    words.emplace_back("-D__IMAGE_SUPPORT__");
  const std::string version = device_text(device, CL_DEVICE_VERSION);
  if (version.size() > 9) // "OpenCL 3.0 ..."
    words.push_back(std::string("-D__OPENCL_VERSION__=") + version[7] + version[9] + "0");
  return words;
}

} // namespace cldbg
