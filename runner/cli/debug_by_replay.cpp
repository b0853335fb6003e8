#include "runner/cli/debug_by_replay.hpp"

#include "lib/base/process/interrupt.hpp"
#include "lib/base/support/error.hpp"
#include "lib/observe/recording/breakpoints.hpp"
#include "lib/observe/recording/file.hpp"
#include "lib/observe/recording/request.hpp"
#include "lib/opencl/dump/saved_program.hpp"
#include "lib/opencl/launch/work_item.hpp"
#include "runner/cli/capture.hpp"
#include "runner/cli/program_search.hpp"
#include "runner/cli/replay.hpp"
#include "runner/cli/watch.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace cldbg {
namespace {

// An editor reads its protocol from standard output.
void keep_streams_for_editor(const StopOptions& stops, Process& child) {
  if (stops.interpreter.empty())
    return;
  child.input = "";
  child.out = Stream::capture;
  child.on_out = [](std::string_view text) { fmt::print(stderr, "{}", text); };
}

bool has_work_item(const StopOptions& stops, const Launch& launch) {
  try {
    check_work_item(stops.work_item, {launch});
    return true;
  } catch (const Error&) {
    return false;
  }
}

bool is_sure_to_stop(const recording::Recording& recording,
                     const recording::Breakpoint& breakpoint) {
  const auto reaches_it = [&](const recording::History& history) {
    return std::ranges::any_of(history.events, [&](const recording::Event& event) {
      return event.has_site() &&
             recording.program.sites[event.id].place.offset == breakpoint.offset;
    });
  };
  return breakpoint.condition.empty() && std::ranges::any_of(recording.histories, reaches_it);
}

// The breakpoints, with conditions that hold only in the chosen work-item.
Words stops_to_seek(const StopOptions& stops) {
  Words sought;
  for (const std::string& where : stops.breakpoints.empty() ? Words{""} : stops.breakpoints) {
    const auto [place, own] = recording::split_condition(where);
    std::string condition;
    for (std::size_t at = 0; at < stops.work_item.size(); ++at)
      condition += fmt::format("$global_id({}) == {} && ", at, stops.work_item[at]);
    sought.push_back(fmt::format("{} if {}({})", place, condition, own.empty() ? "1" : own));
  }
  return sought;
}

class LaunchSearch {
public:
  LaunchSearch(const StopOptions& stops, const DeviceChoice& device)
      : stops_(stops), device_(device), file_(folder_.path() / "recording") {}

  fs::path journal() const { return folder_.path() / "journal"; }

  // Nothing if no launch of the file is the wanted one. Else it is replayed, unless it fails.
  std::optional<int> replay_from(const RunOptions& run) const {
    const std::vector<Launch> launches = launches_to_run(read_kernel_file(run.file), run.launch);
    for (std::size_t at = 0; at < launches.size(); ++at) {
      if (!has_work_item(stops_, launches[at]) ||
          (stops_.launch_number > 0 && stops_.launch_number != at + 1))
        continue;
      recording::Request request{.file = run.file, .launch = run.launch, .journal = journal()};
      request.settings.output = file_;
      request.settings.work_item = stops_.work_item;
      // Left to itself, the recorder would choose a group that has a fault.
      if (stops_.work_item.empty() && !stops_.breakpoints.empty())
        request.settings.work_item = launches[at].offset.empty() ? Sizes{0} : launches[at].offset;
      request.settings.launch_number = at + 1;
      if (const int status = record(request); status != exit_ok)
        return status;
      const recording::Recording first = recording::read_recording(file_);
      ReplayOptions options = {stops_, file_, stops_.work_item.empty()};
      options.breakpoints.clear();
      for (const std::string& where : stops_.breakpoints) {
        const auto found = breakpoints_at(first.program, first.kernel, where);
        if (!found.empty())
          options.breakpoints.push_back(where);
        std::ranges::copy(found, std::back_inserter(request.settings.search.breakpoints));
      }
      if (options.breakpoints.empty() && !stops_.breakpoints.empty())
        continue;
      const int status = record_stops(request, first);
      return status == exit_ok ? replay_in_gdb(options) : status;
    }
    return std::nullopt;
  }

private:
  // Records again where the FIRST recording may lack the first stop, or the device must test a
  // condition. If no work-item of the launch stops, the first group is replayed all the same.
  int record_stops(const recording::Request& request, const recording::Recording& first) const {
    const std::vector<recording::Breakpoint>& breakpoints = request.settings.search.breakpoints;
    if (stops_.work_item.empty() && !breakpoints.empty() &&
        std::ranges::none_of(breakpoints,
                             [&](const auto& it) { return is_sure_to_stop(first, it); })) {
      recording::Request search = request;
      search.settings.work_item.clear();
      search.settings.search.kind = recording::Search::Kind::condition;
      if (const int status = record(search); status != exit_failed)
        return status;
    }
    const bool has_condition =
        std::ranges::any_of(breakpoints, [](const auto& it) { return !it.condition.empty(); });
    return has_condition ? record(request) : exit_ok;
  }

  int record(const recording::Request& request) const {
    Process runner = recording::recording_process(request, device_.environment());
    runner.out = Stream::inherit;
    keep_streams_for_editor(stops_, runner);
    return watch_runner(runner, journal()).status;
  }

  const InterruptGuard guard_;
  const StopOptions& stops_;
  const DeviceChoice& device_;
  const TemporaryFolder folder_;
  const fs::path file_;
};

Error no_such_launch(const StopOptions& stops) {
  std::string wanted;
  for (const std::string& where : stops.breakpoints)
    wanted += (wanted.empty() ? " that reaches " : " or ") + where;
  if (!stops.work_item.empty())
    wanted += " with work-item " + format_sizes(stops.work_item);
  return Error("there is no launch" + wanted + " to replay", exit_failed);
}

} // namespace

bool must_debug_by_replay(const DeviceFacts& facts) {
  if (!facts.runs_on_host)
    fmt::print(stderr,
               "cldbg: a debugger cannot stop in {}, so cldbg records one work-group there and "
               "replays it. You can step backwards too, but cannot change a value.\n",
               facts.name);
  return !facts.runs_on_host;
}

int debug_kernel_by_replay(const StopOptions& stops, const RunOptions& run, bool asks_for_results,
                           const DeviceChoice& device) {
  if (is_saved_program(run.file))
    throw Error("a recording needs the source, and " + run.file + " is a binary or a dump");
  const LaunchSearch search(stops, device);
  const std::optional<int> status = search.replay_from(run);
  if (!status)
    throw no_such_launch(stops);
  if (!stops.batch || !asks_for_results || *status > exit_failed)
    return *status;
  RunOptions plain = run;
  plain.journal = search.journal();
  const Process runner{
      .words = runner_command(plain), .environment = device.environment(), .out = Stream::inherit};
  const int results = watch_runner(runner, search.journal()).status;
  return results != exit_ok ? results : *status;
}

int debug_program_by_replay(const StopOptions& stops, const Words& program, bool refuse_binaries,
                            const DeviceChoice& device) {
  const InterruptGuard guard;
  const TemporaryFolder folder;
  const CaptureSettings settings = {.folder = folder.path(),
                                    .max_bytes = UINT64_MAX,
                                    .launch = stops.launch_number,
                                    .task = CaptureSettings::Task::search,
                                    .search = {recording::Search::Kind::condition},
                                    .stops = stops_to_seek(stops)};
  fmt::print(stderr,
             "cldbg: the program first runs to its end, and cldbg searches its launches.\n");
  Process guest = capturing_process(program, settings, device, refuse_binaries);
  keep_streams_for_editor(stops, guest);
  const FoundLaunch found = search_program(guest, settings, device);
  fmt::print(stderr, "cldbg: this is {} of the program.\n", found.title);
  StopOptions in_found = stops;
  in_found.launch_number = 0;
  const std::optional<int> status = LaunchSearch(in_found, found.device).replay_from({found.file});
  if (!status)
    throw no_such_launch(stops);
  return stops.batch && found.programs_status != exit_ok ? found.programs_status : *status;
}

} // namespace cldbg
