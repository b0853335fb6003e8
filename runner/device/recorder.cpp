#include "runner/device/recorder.hpp"

#include "lib/base/process/descriptor.hpp"
#include "lib/observe/recording/check.hpp"
#include "lib/observe/recording/choice.hpp"
#include "lib/observe/recording/file.hpp"
#include "lib/observe/recording/log_reader.hpp"
#include "lib/observe/recording/outputs.hpp"
#include "lib/observe/recording/sought_element.hpp"
#include "lib/opencl/launch/work_item.hpp"
#include "runner/device/instrumented_kernel.hpp"
#include "runner/device/query.hpp"
#include "runner/device/runner.hpp"

#include <algorithm>
#include <cstdio>
#include <fcntl.h>
#include <fmt/core.h>
#include <numeric>

namespace cldbg {
namespace {

using recording::GroupRange;
using recording::Id;
using recording::OutputChange;
using recording::Recording;
using recording::Region;
using recording::Search;
using recording::SearchBuffer;
using recording::Words;
using recording::WorkItemLog;

// Most logs fit into this. If one does not, the kernel has counted what it needs, and runs again.
constexpr std::size_t first_log_bytes = std::size_t{4} << 20;
constexpr int most_attempts = 4;
// Calls of the log slow a kernel down even where there is no log. From these sizes on, that costs
// more than a second build, without them, for the groups that are not recorded.
constexpr double long_launch_milliseconds = 20;
constexpr std::size_t many_groups = 16;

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

std::size_t product(const Sizes& sizes) {
  return std::reduce(sizes.begin(), sizes.end(), std::size_t{1}, std::multiplies());
}

Sizes group_counts(const Range& range) {
  Sizes counts;
  for (std::size_t at = 0; at < range.global.size(); ++at)
    counts.push_back((range.global[at] - 1) / range.local[at] + 1);
  return counts;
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
  recording.group_origin.clear();
  recording.group_size.clear();
  for (std::size_t at = 0; at < dimensions; ++at) {
    const std::size_t place = work_item[at] - recording.offset[at];
    const std::size_t start = place - place % range.local[at];
    recording.group_origin.push_back(recording.offset[at] + start);
    recording.group_size.push_back(std::min(range.local[at], range.global[at] - start));
  }
  recording.chosen = recording.find_work_item(work_item).value();
}

std::uint64_t number_of_group(const Recording& recording, const Range& range) {
  const Sizes counts = group_counts(range);
  std::uint64_t number = 0;
  for (std::size_t at = counts.size(); at-- > 0;)
    number =
        number * counts[at] + (recording.group_origin[at] - recording.offset[at]) / range.local[at];
  return number;
}

// A buffer or an image, however many parameters it is passed as.
struct Watched {
  const Memory* memory;
  std::size_t parameter; // The first of those.
  std::string first;
  std::optional<std::string> plain;        // Its contents after the plain run, if those differ.
  std::optional<std::string> before_group; // Likewise, after the groups before the recorded one.
  Id region = recording::none;

  std::string_view after_plain_run() const { return plain ? *plain : first; }
};

class Recorder {
public:
  Recorder(const Workload& workload, const RunOptions& options, StagedJournal& journal,
           const recording::Settings& settings)
      : device_(workload.device), journal_(journal), search_(settings.search),
        ready_(run_launches_before(workload, options, journal, settings.launch_number)),
        kernel_(*ready_.step.kernel), signature_(kernel_.signature) {
    journal_.enter("launch", signature_.name);
    range_ = settle_range(device_, kernel_, ready_.step.launch, options.debug);
    recording_ = {.device = device_.name,
                  .kernel = signature_.name,
                  .build_options = ready_.program.options,
                  .size_limit = settings.size_limit};
    arguments_ =
        read_arguments(device_, kernel_, ready_.step.launch, range_, ready_.kept, options.file);
    binding_ = bind_arguments(device_, kernel_, arguments_, ready_.kept);
    range_.local = group_size_of(device_, kernel_, range_);
    choose_group(recording_, range_, settings.work_item);
  }

  Recording record() {
    if (search_.kind == Search::Kind::write)
      element_ = recording::find_element(search_.text, signature_,
                                         [this](std::size_t at) { return sought_memory(at); });
    journal_.enter("build");
    emit();
    journal_.enter("launch", signature_.name);
    run_plainly();
    const SilencedOutput silence;
    if (search_.kind != Search::Kind::by_id || runs_group_apart_)
      unlogged_.emplace(build("#define __cldbg_unlogged\n"));
    if (search_.kind != Search::Kind::by_id)
      run_search();
    const std::vector<WorkItemLog> logs = run_logged();

    recording_.program = std::move(plan_.program);
    const std::map<Id, Id> memory_of = add_argument_memory();
    recording::LoggedGroup group = read_logs(logs, plan_.points, memory_of, recording_.program);
    recording_.histories = std::move(group.histories);
    check_and_index(recording_);
    if (search_.kind == Search::Kind::write)
      choose_last_write(recording_, search_, finding_, sought_element(memory_of));
    else if (search_.kind != Search::Kind::by_id)
      choose_match(recording_, search_, finding_, group.matches[recording_.chosen]);
    keep_first_contents(logs);
    judge_outputs();
    return std::move(recording_);
  }

private:
  std::optional<recording::SoughtMemory> sought_memory(std::size_t parameter) const {
    const Memory* memory = binding_.memory[parameter].get();
    if (!memory)
      return std::nullopt;
    const ElementType type = memory->type_for(signature_.parameters[parameter]);
    const Sizes shape = memory->is_image() ? memory->shape_for(type) : Sizes{};
    return {{type, memory->bytes(), {shape.rbegin(), shape.rend()}}};
  }

  void emit() {
    const recording::LogRequest request = {signature_.name, search_,
                                           static_cast<std::uint32_t>(element_.parameter)};
    SourceView view = ready_.program.view({"record", request_to_bytes(request)});
    plan_ = recording::plan_from_bytes(view.index);
    text_ = std::move(view.text);
  }

  InstrumentedKernel build(std::string macros) {
    if (runs_group_apart_)
      macros += "#define __cldbg_some_groups\n";
    journal_.enter("build");
    InstrumentedKernel built(device_, build_emitted(device_, ready_.program, macros + text_),
                             kernel_, arguments_, binding_);
    journal_.enter("launch", signature_.name + ", with the recorder,");
    return built;
  }

  void run_plainly() {
    for (std::size_t at = 0; at < binding_.memory.size(); ++at)
      if (const Memory* memory = binding_.memory[at].get(); memory && !find_watched(memory))
        memory->read([&](std::string_view bytes) {
          watched_.push_back({memory, at, std::string(bytes)});
        });
    runs_group_apart_ = run_kernel(device_, kernel_, range_) >= long_launch_milliseconds &&
                        product(group_counts(range_)) >= many_groups;
    keep_changes(&Watched::plain);
  }

  void keep_changes(std::optional<std::string> Watched::*place) {
    for (Watched& watched : watched_)
      watched.memory->read([&](std::string_view bytes) {
        if (bytes != watched.first)
          watched.*place = bytes;
      });
  }

  Watched* find_watched(const Memory* memory) {
    const auto found = std::ranges::find(watched_, memory, &Watched::memory);
    return found == watched_.end() ? nullptr : &*found;
  }

  void restore_memory(bool to_before_group = false) const {
    for (const Watched& watched : watched_) {
      const std::string& bytes =
          to_before_group && watched.before_group ? *watched.before_group : watched.first;
      watched.memory->write([&](char* place) { std::ranges::copy(bytes, place); });
    }
  }

  SearchBuffer run_unlogged(GroupRange groups) const {
    SearchBuffer buffer = {groups, element_.offset, element_.size};
    unlogged_.value().run(
        range_, sizeof buffer, [&](char* place) { store(place, buffer); },
        [&](std::string_view bytes) { buffer = load<SearchBuffer>(bytes.data()); });
    return buffer;
  }

  void run_search() {
    if (product(range_.global) > UINT32_MAX) // OpenCL 1.2 has no wider atomics.
      throw Error(fmt::format("a search can take at most {} work-items", UINT32_MAX));
    restore_memory();
    const SearchBuffer found = run_unlogged({});
    finding_.is_constant = found.matches.work_items == 0;
    const SearchBuffer::Tally& tally =
        finding_.is_constant ? found.constant_matches : found.matches;
    finding_.work_items = tally.work_items;
    if (tally.work_items == 0) {
      journal_.enter("result");
      throw Error(describe_no_match(search_) + ", so nothing was recorded" + remark_on_inputs(),
                  exit_failed);
    }
    Sizes work_item = recording_.offset;
    for (std::size_t at = 0, rest = tally.lowest; at < work_item.size();
         rest /= range_.global[at++])
      work_item[at] += rest % range_.global[at];
    choose_group(recording_, range_, work_item);
  }

  std::string remark_on_inputs() const {
    if (search_.kind != Search::Kind::nan && search_.kind != Search::Kind::infinity)
      return "";
    for (const Watched& watched : watched_) {
      const SourceParameter& parameter = signature_.parameters[watched.parameter];
      if (const auto element = recording::find_sought_value(
              search_, watched.memory->type_for(parameter), watched.first))
        return fmt::format("; {}{} holds one before the launch", parameter.name, *element);
    }
    return "";
  }

  recording::Element sought_element(const std::map<Id, Id>& memory_of) const {
    const Id parameter = plan_.parameters.at(element_.parameter).region;
    const bool is_image = binding_.memory[element_.parameter]->is_image();
    return {is_image ? parameter : memory_of.at(parameter), element_.offset, element_.size};
  }

  // The groups keep their order, as a later one may wait for an earlier one.
  std::vector<WorkItemLog> run_logged() {
    const InstrumentedKernel logged = build("");
    const std::uint64_t group = number_of_group(recording_, range_);
    if (runs_group_apart_ && group > 0) {
      restore_memory();
      run_unlogged({0, group});
      keep_changes(&Watched::before_group);
    }
    std::vector<WorkItemLog> logs = run_until_logs_fit(logged, {group, group + 1});
    if (runs_group_apart_)
      run_unlogged({.first = group + 1});
    return logs;
  }

  std::vector<WorkItemLog> run_until_logs_fit(const InstrumentedKernel& logged, GroupRange groups) {
    const std::size_t work_items = product(recording_.group_size);
    recording_.size_limit = std::min(recording_.size_limit, device_.limits.buffer_bytes / 2);
    const Words limit = recording_.size_limit / sizeof(Words);
    std::vector<Words> capacities(
        work_items, std::min<Words>(limit, first_log_bytes / sizeof(Words)) / work_items);
    for (int attempt = 1;; ++attempt) {
      const recording::LogBuffer log(recording_.group_origin, recording_.group_size, capacities);
      std::vector<WorkItemLog> logs;
      restore_memory(true);
      logged.run(
          range_, log.bytes(), [&](char* place) { log.prepare(place, groups); },
          [&](std::string_view bytes) { logs = log.read(bytes); });
      // With atomics, a work-item may take a longer way next time.
      std::vector<Words> needs;
      needs.reserve(work_items);
      for (const WorkItemLog& own : logs)
        needs.push_back(std::min<std::uint64_t>(limit, own.needed + (own.needed / 8UL << attempt)));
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
  const Search& search_;
  const ReadyLaunch ready_;
  const Kernel& kernel_;
  const SourceFunction& signature_;
  Range range_;
  std::vector<Argument> arguments_;
  Binding binding_;
  std::vector<Watched> watched_;
  recording::SoughtElement element_;
  recording::Finding finding_;
  std::string text_; // The instrumented program's.
  bool runs_group_apart_ = false;
  std::optional<InstrumentedKernel> unlogged_;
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
