#include "runner/cli/debug_by_replay.hpp"

#include "lib/base/process/interrupt.hpp"
#include "lib/base/support/error.hpp"
#include "lib/debug/replay/places.hpp"
#include "lib/observe/recording/file.hpp"
#include "lib/observe/recording/request.hpp"
#include "lib/observe/recording/stops.hpp"
#include "lib/opencl/dump/saved_program.hpp"
#include "lib/opencl/launch/work_item.hpp"
#include "runner/cli/capture.hpp"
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

class LaunchSearch {
public:
  LaunchSearch(const StopOptions& stops, const DeviceChoice& device)
      : stops_(stops), device_(device), file_(folder_.path() / "recording") {}

  const fs::path& folder() const { return folder_.path(); }
  fs::path journal() const { return folder() / "journal"; }

  // Nothing if no launch of the file is the wanted one. Else it is replayed, unless it fails.
  std::optional<int> replay_from(const RunOptions& run, bool is_captured) const {
    const std::vector<Launch> launches = launches_to_run(read_kernel_file(run.file), run.launch);
    for (std::size_t at = 0; at < launches.size(); ++at) {
      if (!has_work_item(stops_, launches[at]))
        continue;
      recording::Request request{.file = run.file, .launch = run.launch, .journal = journal()};
      request.settings.output = file_;
      request.settings.work_item = stops_.work_item;
      request.settings.launch_number = at + 1;
      if (const int status = record(request, is_captured); status != exit_ok)
        return status;
      const recording::Recording first = recording::read_recording(file_);
      ReplayOptions options = {stops_, file_, stops_.work_item.empty()};
      options.breakpoints.clear();
      for (const std::string& where : stops_.breakpoints) {
        const auto [place, condition] = recording::split_condition(where);
        const std::vector<recording::Id> sites =
            recording::Stops(first.program).at(replay::linespec_in(first, place));
        if (!sites.empty())
          options.breakpoints.push_back(where);
        for (const recording::Id site : sites)
          request.settings.search.breakpoints.push_back(
              {first.program.sites[site].place.offset, condition});
      }
      if (options.breakpoints.empty() && !stops_.breakpoints.empty())
        continue;
      const int status = record_stops(request, is_captured, first);
      return status == exit_ok ? replay_in_gdb(options) : status;
    }
    return std::nullopt;
  }

private:
  // Records again where the FIRST recording may lack the first stop, or the device must test a
  // condition. If no work-item of the launch stops, the first group is replayed all the same.
  int record_stops(const recording::Request& request, bool is_captured,
                   const recording::Recording& first) const {
    const std::vector<recording::Breakpoint>& breakpoints = request.settings.search.breakpoints;
    if (stops_.work_item.empty() && !breakpoints.empty() &&
        std::ranges::none_of(breakpoints,
                             [&](const auto& it) { return is_sure_to_stop(first, it); })) {
      recording::Request search = request;
      search.settings.search.kind = recording::Search::Kind::condition;
      if (const int status = record(search, is_captured); status != exit_failed)
        return status;
    }
    const bool has_condition =
        std::ranges::any_of(breakpoints, [](const auto& it) { return !it.condition.empty(); });
    return has_condition ? record(request, is_captured) : exit_ok;
  }

  int record(const recording::Request& request, bool is_captured) const {
    Process runner = recording::recording_process(request, device_.environment());
    runner.out = Stream::inherit;
    keep_streams_for_editor(stops_, runner);
    const int status = watch_runner(runner, journal()).status;
    if (status == exit_ok && is_captured) {
      recording::Recording recording = recording::read_recording(file_);
      replay::name_users_files(recording.program, request.file);
      recording::write_recording(file_, recording);
    }
    return status;
  }

  const InterruptGuard guard_;
  const StopOptions& stops_;
  const DeviceChoice& device_;
  const TemporaryFolder folder_;
  const fs::path file_;
};

Error no_such_launch(const StopOptions& stops, const std::string& hint = "") {
  std::string wanted;
  for (const std::string& where : stops.breakpoints)
    wanted += (wanted.empty() ? " that reaches " : " or ") + where;
  if (!stops.work_item.empty())
    wanted += " with work-item " + format_sizes(stops.work_item);
  return Error("there is no launch" + wanted + " to replay" + hint, exit_failed);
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
  const std::optional<int> status = search.replay_from(run, false);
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
  const LaunchSearch search(stops, device);
  const CaptureSettings settings{.folder = search.folder() / "captured", .count = 1};
  fs::create_directory(settings.folder);
  const CaptureLog log(settings.folder);
  log.create();
  fmt::print(stderr, "cldbg: the program first runs to its end, and cldbg captures the first "
                     "launch of each kernel.\n");
  Process guest = capturing_process(program, settings, device, refuse_binaries);
  keep_streams_for_editor(stops, guest);
  const int programs_status = run_process(guest).shell_status();
  const bool is_whole = report_omissions(log, device);

  for (const auto& [kind, subject, detail] : log.entries()) {
    if (kind != "launch")
      continue;
    const RunOptions run{.file = kernel_file_in(settings.folder / subject)};
    if (is_saved_program(run.file))
      continue;
    const auto status = search.replay_from(run, true);
    if (status)
      return stops.batch && programs_status != exit_ok ? programs_status : *status;
  }
  if (!is_whole)
    throw Error("no launch that could be captured has the stop");
  throw no_such_launch(stops, stops.breakpoints.empty()
                                  ? ""
                                  : ". A capture merges included files, so try a function's name");
}

} // namespace cldbg
