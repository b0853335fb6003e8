#include "runner/cli/program_search.hpp"

#include "lib/base/support/error.hpp"
#include "lib/observe/recording/choice.hpp"
#include "lib/opencl/toolchains/toolchains.hpp"
#include "runner/cli/capture.hpp"
#include "runner/cli/paths.hpp"

#include <algorithm>
#include <fmt/ranges.h>
#include <set>

namespace cldbg {
namespace {

using recording::Search;

// Each process of the program leaves at most one.
std::optional<fs::path> saved_launch(const CaptureSettings& settings) {
  const std::vector<fs::path> folders = sorted_entries(settings.folder / "launches");
  if (folders.empty())
    return std::nullopt;
  const auto [first, last] =
      std::ranges::minmax(folders, {}, [](const fs::path& it) { return fs::last_write_time(it); });
  const Search::Kind kind = settings.search.kind;
  return kind == Search::Kind::write || kind == Search::Kind::by_id ? last : first;
}

Error no_match(const CaptureLog& log, const CaptureSettings& settings, bool is_whole) {
  std::set<std::string> searched;
  std::string unfit;
  for (const auto& [kind, kernel, reason] : log.entries()) {
    if (kind == "examined")
      searched.insert(kernel);
    if (kind == "unfit")
      unfit += fmt::format("\n  {}: {}", kernel, reason);
  }
  if (!searched.empty())
    return Error(fmt::format("{} in {} of {}, so nothing was recorded",
                             settings.stops.empty() ? describe_no_match(settings.search)
                                                    : "no work-item comes to the breakpoint",
                             is_whole ? "any launch" : "the launches that were searched",
                             fmt::join(searched, ", ")),
                 is_whole ? exit_failed : exit_cannot_run);
  if (!unfit.empty())
    return Error("the search fits no kernel that the program has launched:" + unfit);
  return Error(settings.launch > 0 ? fmt::format("launch {} was not captured", settings.launch)
                                   : "no launch was captured");
}

} // namespace

FoundLaunch search_program(const Process& guest, const CaptureSettings& settings,
                           const DeviceChoice& choice) {
  const CaptureLog log(settings.folder);
  log.create();
  const ProcessResult result = run_process(guest);
  if (!result.ok())
    fmt::print(stderr, "cldbg: {} {}\n", guest.words[0], result.describe());
  const bool is_whole = report_omissions(log, choice);
  const std::optional<fs::path> folder = saved_launch(settings);
  if (!folder)
    throw no_match(log, settings, is_whole && result.ok());

  FoundLaunch found = {.file = kernel_input(*folder),
                       .device = choice,
                       .is_sure = is_whole,
                       .programs_status = result.shell_status()};
  found.title =
      fmt::format("launch {} ({})", std::stoull(folder->filename()), found.file.stem().string());
  for (const auto& [kind, platform, device] : log.entries())
    if (kind == "device" && choice.platform.empty() && choice.device.empty() &&
        choice.device_type.empty()) {
      found.device.platform = platform;
      found.device.device = device;
    }
  return found;
}

} // namespace cldbg
