#include "runner/device/recorder.hpp"

#include "lib/launch/work_item.hpp"
#include "lib/process/descriptor.hpp"
#include "lib/recording/check.hpp"
#include "lib/recording/file.hpp"
#include "lib/recording/log_reader.hpp"
#include "lib/recording/outputs.hpp"
#include "runner/device/query.hpp"
#include "runner/device/runner.hpp"

#include <algorithm>
#include <cstdio>
#include <fcntl.h>
#include <numeric>

namespace cldbg {
namespace {

using recording::Id;
using recording::OutputChange;
using recording::Recording;
using recording::Region;
using recording::Words;
using recording::WorkItemLog;

// Most logs fit into this. If one does not, the kernel has counted what it needs, and runs again.
constexpr std::size_t first_log_bytes = std::size_t{4} << 20;
constexpr int most_attempts = 4;
constexpr std::size_t usual_group_size = 64;

// What the kernel prints is shown once, from the plain run.
class SilencedOutput {
public:
  SilencedOutput() : output_(dup(STDOUT_FILENO)) {
    redirect(Descriptor(open("/dev/null", O_WRONLY | O_CLOEXEC)));
  }
  ~SilencedOutput() { redirect(output_); }

private:
  static void redirect(const Descriptor& to) {
    std::fflush(stdout);
    dup2(to.number(), STDOUT_FILENO);
  }
  Descriptor output_;
};

void check_device(const Device& device) {
  if (query_value<cl_uint>(clGetDeviceInfo, device.id, CL_DEVICE_ADDRESS_BITS) != 64 ||
      !query_value<cl_bool>(clGetDeviceInfo, device.id, CL_DEVICE_ENDIAN_LITTLE))
    throw Error("recording needs a little-endian device with 64-bit addresses");
}

// The log has a part for each work-item of the group, so the runtime must not choose its size.
Range range_with_group(const Device& device, const Kernel& kernel, const Launch& launch,
                       bool debug) {
  Range range = settle_range(device, kernel, launch, debug);
  if (range.local.empty()) {
    range.local.assign(range.global.size(), 1);
    range.local[0] = std::min({usual_group_size, kernel.group_size, device.limits.group_sizes[0]});
    while (range.global[0] % range.local[0] != 0)
      --range.local[0];
  }
  return range;
}

void choose_group(Recording& recording, const Range& range, Sizes work_item) {
  const std::size_t dimensions = range.global.size();
  recording.global = range.global;
  recording.local = range.local;
  recording.offset = range.offset;
  recording.offset.resize(dimensions);
  if (work_item.empty())
    work_item = recording.offset;
  check_work_item(work_item, {{.global = range.global, .offset = range.offset}});
  work_item.resize(dimensions);
  for (std::size_t at = 0; at < dimensions; ++at) {
    const std::size_t place = work_item[at] - recording.offset[at];
    const std::size_t start = place - place % range.local[at];
    recording.group_origin.push_back(recording.offset[at] + start);
    recording.group_size.push_back(std::min(range.local[at], range.global[at] - start));
  }
  recording.chosen = recording.find_work_item(work_item).value();
}

// A buffer or an image, however many parameters it is passed as.
struct Watched {
  const Memory* memory;
  std::size_t parameter; // The first of those.
  std::string first;
  std::optional<std::string> plain; // Its contents after the plain run, if those differ.
  Id region = recording::none;

  std::string_view after_plain_run() const { return plain ? *plain : first; }
};

class Recorder {
public:
  Recorder(const Workload& workload, const RunOptions& options, StagedJournal& journal,
           const recording::Settings& settings)
      : device_(workload.device), journal_(journal),
        ready_(run_launches_before(workload, options, journal, settings.launch_number)),
        kernel_(*ready_.step.kernel), signature_(kernel_.signature) {
    journal_.enter("launch", signature_.name);
    range_ = range_with_group(device_, kernel_, ready_.step.launch, options.debug);
    recording_ = {.device = device_.name,
                  .kernel = signature_.name,
                  .build_options = ready_.program.options,
                  .size_limit = settings.size_limit};
    choose_group(recording_, range_, settings.work_item);
    arguments_ =
        read_arguments(device_, kernel_, ready_.step.launch, range_, ready_.kept, options.file);
  }

  Recording record() {
    journal_.enter("build");
    build_instrumented();
    journal_.enter("launch", signature_.name);
    binding_ = bind_arguments(device_, kernel_, arguments_, ready_.kept);
    run_plainly();
    journal_.enter("launch", signature_.name + ", with the recorder,");
    const SilencedOutput silence;
    const std::vector<WorkItemLog> logs = run_instrumented();

    recording_.program = std::move(plan_.program);
    const std::map<Id, Id> memory_of = add_argument_memory();
    recording_.histories = read_logs(logs, plan_.points, memory_of, recording_.program);
    check_and_index(recording_);
    keep_first_contents(logs);
    judge_outputs();
    return std::move(recording_);
  }

private:
  void build_instrumented() {
    const SourceView view = ready_.program.view({"record", signature_.name});
    plan_ = recording::plan_from_bytes(view.index);
    const Shared<cl_program> program = build_emitted(device_, ready_.program, view.text);
    cl_int code = CL_SUCCESS;
    instrumented_ = kernel_;
    cl_kernel handle = clCreateKernel(program.get(), signature_.name.c_str(), &code);
    check(code, "clCreateKernel");
    instrumented_.handle.reset(handle, clReleaseKernel);
  }

  void run_plainly() {
    for (std::size_t at = 0; at < binding_.memory.size(); ++at)
      if (const Memory* memory = binding_.memory[at].get(); memory && !find_watched(memory))
        memory->read([&](std::string_view bytes) {
          watched_.push_back({memory, at, std::string(bytes)});
        });
    run_kernel(device_, kernel_, range_);
    for (Watched& watched : watched_)
      watched.memory->read([&](std::string_view bytes) {
        if (bytes != watched.first)
          watched.plain = bytes;
      });
  }

  Watched* find_watched(const Memory* memory) {
    const auto found = std::ranges::find(watched_, memory, &Watched::memory);
    return found == watched_.end() ? nullptr : &*found;
  }

  void restore_memory() const {
    for (const Watched& watched : watched_)
      watched.memory->write([&](char* place) { std::ranges::copy(watched.first, place); });
  }

  // The same arguments, and the same memory.
  Binding bind_instrumented() const {
    std::vector<Argument> arguments = arguments_;
    KeptMemory kept;
    for (std::size_t at = 0; at < arguments.size(); ++at)
      if (binding_.memory[at]) {
        arguments[at] = SameAs{std::to_string(at)};
        kept[std::to_string(at)] = binding_.memory[at];
      }
    return bind_arguments(device_, instrumented_, arguments, kept);
  }

  std::vector<WorkItemLog> run_with_log(const std::vector<Words>& capacities) const {
    const recording::LogBuffer log(recording_.group_origin, recording_.group_size, capacities);
    const Values untouched = {builtin_element("uchar"), log.bytes(), [](auto, auto, char*) {}};
    const Memory memory(device_, {untouched}, {});
    memory.write([&](char* place) { log.prepare(place); });
    cl_mem handle = memory.handle();
    check(clSetKernelArg(instrumented_.handle.get(), arguments_.size(), sizeof(cl_mem), &handle),
          "passing the log: clSetKernelArg");
    restore_memory();
    run_kernel(device_, instrumented_, range_);
    std::vector<WorkItemLog> logs;
    memory.read([&](std::string_view bytes) { logs = log.read(bytes); });
    return logs;
  }

  std::vector<WorkItemLog> run_instrumented() {
    const Binding binding = bind_instrumented();
    const std::size_t work_items = std::reduce(recording_.group_size.begin(),
                                               recording_.group_size.end(), 1UL, std::multiplies());
    recording_.size_limit = std::min(recording_.size_limit, device_.limits.buffer_bytes / 2);
    const Words limit = recording_.size_limit / sizeof(Words);
    std::vector<Words> capacities(
        work_items, std::min<Words>(limit, first_log_bytes / sizeof(Words)) / work_items);
    for (int attempt = 1;; ++attempt) {
      std::vector<WorkItemLog> logs = run_with_log(capacities);
      // With atomics, a work-item may take a longer way next time.
      std::vector<Words> needs;
      needs.reserve(work_items);
      for (const WorkItemLog& log : logs)
        needs.push_back(std::min<std::uint64_t>(limit, log.needed + (log.needed / 8UL << attempt)));
      const std::vector<Words> shares = recording::share_out(needs, recording_.chosen, limit);
      bool would_gain = false;
      for (std::size_t at = 0; at < work_items; ++at)
        would_gain |= logs[at].entries_left_out > 0 && shares[at] > capacities[at];
      if (!would_gain || attempt == most_attempts)
        return logs;
      capacities = shares;
    }
  }

  // Returns the region behind each pointer parameter.
  std::map<Id, Id> add_argument_memory() {
    std::vector<Region>& regions = recording_.program.regions;
    std::map<Id, Id> memory_of;
    for (std::size_t at = 0; at < arguments_.size(); ++at) {
      const SourceParameter& parameter = signature_.parameters[at];
      const recording::KernelParameter& planned = plan_.parameters.at(at);
      const auto* local = std::get_if<LocalMemory>(&arguments_[at]);
      Watched* watched = find_watched(binding_.memory[at].get());
      if (!local && !watched)
        continue;
      if (local || watched->parameter == at) {
        const bool is_image = !local && watched->memory->is_image();
        regions.push_back({.role = Region::Role::argument_memory,
                           .name = parameter.name,
                           .spelling = parameter.spelling,
                           .type = planned.element,
                           .size = local ? local->bytes : watched->first.size(),
                           .space = is_image ? AddressSpace::global : parameter.space});
        if (watched)
          watched->region = regions.size() - 1;
      }
      const Id region = watched ? watched->region : regions.size() - 1;
      if (parameter.space == AddressSpace::global) // It may also be passed as __constant.
        regions[region].space = AddressSpace::global;
      memory_of[planned.region] = region;
    }
    return memory_of;
  }

  // The smallest first, within what the logs have left of the limit.
  void keep_first_contents(const std::vector<WorkItemLog>& logs) {
    std::uint64_t room = recording_.size_limit;
    for (const WorkItemLog& log : logs)
      room -= log.entries.size();
    std::ranges::stable_sort(watched_, {}, [](const Watched& it) { return it.first.size(); });
    for (const Watched& watched : watched_)
      if (watched.first.size() <= room) {
        room -= watched.first.size();
        recording_.program.regions[watched.region].first_contents = watched.first;
      }
  }

  std::optional<OutputChange> change_in(const Watched& watched, std::string_view bytes) const {
    const SourceParameter& parameter = signature_.parameters[watched.parameter];
    return recording::compare_outputs(parameter.name, watched.memory->type_for(parameter),
                                      watched.after_plain_run(), bytes);
  }

  void judge_outputs() {
    std::vector<const Watched*> changed;
    for (const Watched& watched : watched_)
      watched.memory->read([&](std::string_view bytes) {
        if (bytes != watched.first)
          note_other_groups(recording_, watched.region, bytes);
        if (const auto change = change_in(watched, bytes)) {
          recording_.output_changes.push_back(*change);
          changed.push_back(&watched);
        }
      });
    if (changed.empty())
      return;
    restore_memory();
    run_kernel(device_, kernel_, range_);
    for (std::size_t at = 0; at < changed.size(); ++at)
      changed[at]->memory->read([&](std::string_view bytes) {
        recording_.output_changes[at].differs_anyway = change_in(*changed[at], bytes).has_value();
      });
  }

  const Device& device_;
  StagedJournal& journal_;
  const ReadyLaunch ready_;
  const Kernel& kernel_;
  const SourceFunction& signature_;
  Range range_;
  std::vector<Argument> arguments_;
  Binding binding_;
  std::vector<Watched> watched_;
  Kernel instrumented_;
  recording::LogPlan plan_;
  Recording recording_;
};

} // namespace

void record_launch(const Workload& workload, const RunOptions& options, StagedJournal& journal,
                   const recording::Settings& settings) {
  if (workload.saved)
    throw Error("recording needs the source, and " + options.file + " is a binary or a dump");
  check_device(workload.device);
  const Recording recording = Recorder(workload, options, journal, settings).record();
  journal.enter("result");
  write_recording(settings.output, recording);
}

} // namespace cldbg
