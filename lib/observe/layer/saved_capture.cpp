#include "lib/observe/layer/saved_capture.hpp"

#include "lib/base/support/error.hpp"
#include "lib/base/support/text.hpp"
#include "lib/opencl/dump/saved_program.hpp"
#include "lib/opencl/launch/numbers.hpp"
#include "lib/opencl/toolchains/toolchains.hpp"

#include <algorithm>
#include <fmt/core.h>
#include <sstream>

namespace cldbg {

bool is_capture(const fs::path& folder) {
  std::error_code unreadable;
  return fs::is_regular_file(folder / "capture.log", unreadable);
}

Launch CapturedLaunch::read() const {
  const std::vector<Launch> launches =
      file.extension() == ".spv" ? launches_beside(file) : read_kernel_file(file).launches;
  if (launches.size() != 1)
    throw Error(fmt::format("{}: a captured launch has one launch line, and this has {}",
                            file.string(), launches.size()));
  return launches[0];
}

std::vector<CapturedLaunch> launches_in(const fs::path& capture, const std::string& kernel) {
  CaptureLog(capture).entries(); // It refuses a later version.
  std::vector<CapturedLaunch> launches;
  for (const fs::path& folder : sorted_entries(capture / "launches")) {
    const std::string name = folder.filename();
    if (!fs::is_directory(folder) || name.find_first_not_of("0123456789-") != name.npos)
      continue;
    const std::size_t dash = std::min(name.find('-'), name.size());
    const std::uint64_t number = parse_count(name.substr(0, dash), 1, folder.string());
    const CapturedLaunch launch = {number, std::to_string(number) + name.substr(dash),
                                   kernel_file_in(folder)};
    if (kernel.empty() || launch.kernel() == kernel)
      launches.push_back(launch);
  }
  if (launches.empty())
    throw Error(capture.string() + ": the capture has no launch" +
                (kernel.empty() ? "" : " of " + kernel));
  std::ranges::stable_sort(launches, {}, &CapturedLaunch::number);
  return launches;
}

CapturedLaunch launch_in(const fs::path& capture, std::uint64_t number) {
  const std::vector<CapturedLaunch> launches = launches_in(capture);
  const auto found = std::ranges::find(launches, number, &CapturedLaunch::number);
  if (found == launches.end())
    throw Error(fmt::format("--launch {}: {} does not have it; it has {} of the launches {} to {}",
                            number, capture.string(), launches.size(), launches.front().number,
                            launches.back().number));
  if (std::ranges::count(launches, number, &CapturedLaunch::number) > 1)
    throw Error(fmt::format(
        "--launch {}: several processes have one; name its folder, such as {} or {}", number,
        found->file.parent_path().string(), std::next(found)->file.parent_path().string()));
  return *found;
}

bool lacks_launches(const fs::path& capture) {
  return std::ranges::any_of(CaptureLog(capture).entries(), [&](const CaptureLog::Entry& it) {
    return it.kind == "missed" ? it.subject != missed_program
                               : it.kind == "launch" && !fs::exists(capture / it.subject);
  });
}

CaptureLog::Entry selection_entry(const CaptureSettings& settings) {
  return {"selection", fmt::format("{} {}", settings.skip, settings.count),
          shell_join(settings.kernels)};
}

CaptureSettings selection_of(const fs::path& capture) {
  CaptureSettings settings;
  for (const auto& [kind, numbers, kernels] : CaptureLog(capture).entries())
    if (kind == "selection") {
      std::istringstream(numbers) >> settings.skip >> settings.count;
      settings.kernels = split_words(kernels);
    }
  return settings;
}

bool is_spelled_value(const Assignment& argument) {
  const std::string& value = argument.value;
  return value.find_first_of("@:") == value.npos && value != "null" && value != "sampler";
}

} // namespace cldbg
