#include "runner/device/recorder.hpp"

#include "lib/base/process/descriptor.hpp"
#include "lib/observe/recording/check.hpp"
#include "lib/observe/recording/file.hpp"
#include "lib/observe/recording/outputs.hpp"
#include "lib/observe/recording/sought_element.hpp"
#include "lib/opencl/launch/numbers.hpp"
#include "lib/opencl/source/build_options.hpp"
#include "runner/device/query.hpp"
#include "runner/device/recorded_group.hpp"
#include "runner/device/recorder_builds.hpp"
#include "runner/device/runner.hpp"
#include "runner/device/watched_memory.hpp"

#include <algorithm>
#include <cstdio>
#include <fcntl.h>
#include <fmt/core.h>
#include <utility>

namespace cldbg {
namespace {

using recording::GroupLog;
using recording::GroupRange;
using recording::Id;
using recording::Recording;
using recording::Search;
using recording::SearchBuffer;
using recording::Words;
using recording::WorkItemLog;

// Most logs fit into this. If one does not, the kernel has counted what it needs, and runs again.
constexpr std::size_t first_log_bytes = std::size_t{4} << 20;
constexpr int most_attempts = 4;
// Where a log leaves out its middle, it keeps this much of its start, and before and after its
// find.
constexpr std::size_t window_bytes = std::size_t{1} << 20;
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

class Recorder {
public:
  Recorder(Workload& workload, const RunOptions& options, StagedJournal& journal,
           const recording::Settings& settings, Seconds patience)
      : workload_(workload), device_(workload.device), options_(options), journal_(journal),
        settings_(settings), search_(settings.search), patience_(patience),
        ready_(run_launches_before(workload, options, journal, settings.launch_number)),
        kernel_(*ready_.step.kernel),
        signature_(kernel_.signature), launch_{kernel_, {}, arguments_, binding_},
        build_options_(ready_.program.options) {
    journal_.enter("launch", signature_.name);
    range_ = settle_range(device_, kernel_, ready_.step.launch, options.debug);
    recording_ = {.device = device_.name,
                  .kernel = signature_.name,
                  .build_options = ready_.program.options,
                  .launch_number = ready_.number,
                  .size_limit = settings.size_limit};
    arguments_ =
        read_arguments(device_, kernel_, ready_.step.launch, range_, ready_.kept, options.file);
    binding_ = bind_arguments(device_, kernel_, arguments_, ready_.kept);
    range_.local = group_size_of(device_, kernel_, range_);
    choose_group(recording_, range_, settings.work_item);
    memory_.emplace(launch_);
  }

  // Nothing if it seeks a fault, and the launch has none.
  std::optional<Recording> record() {
    if (search_.kind == Search::Kind::write)
      element_ = recording::find_element(search_.text, signature_,
                                         [this](std::size_t at) { return sought_memory(at); });
    emit("");
    fetch_program_variables();
    look_for_faults();
    if (search_.kind == Search::Kind::fault && faults_.found.empty())
      return std::nullopt;
    if (recording_.has_checks)
      emit(checks::encoded(faults_.request));
    else
      run_plainly();

    const SilencedOutput silence;
    // Groups that run in turns have an order, so it is known what the earlier ones have changed.
    runs_in_turns_ = group_count() > 1 && variables_.empty() && !may_wait_for_groups(plan_);
    if (search_.has_condition())
      allow_any_number();
    // Oclgrind lacks or miscomputes what the optimiser makes of a search's tests.
    if (device_.traits().checks_bounds && (search_.has_condition() || search_.seeks_number()))
      build_options_ += " -cl-opt-disable";
    if (search_.kind == Search::Kind::fault)
      choose_group(recording_, range_, faults_.found[0].work_item);
    else if (search_.kind != Search::Kind::by_id)
      run_search();
    read(run_logged());
    return std::move(recording_);
  }

private:
  std::size_t group_count() const { return count_groups(range_); }
  bool runs_all_at_once() const { return group_count() > 1 && !runs_in_turns_; }

  std::optional<recording::SoughtMemory> sought_memory(std::size_t parameter) const {
    const Memory* memory = binding_.memory[parameter].get();
    if (!memory)
      return std::nullopt;
    const ElementType type = memory->type_for(signature_.parameters[parameter]);
    const Sizes shape = memory->is_image() ? memory->shape_for(type) : Sizes{};
    return {{type, memory->bytes(), {shape.rbegin(), shape.rend()}}};
  }

  void emit(const std::string& checks) {
    journal_.enter("build");
    const recording::LogRequest request = {signature_.name, search_,
                                           static_cast<std::uint32_t>(element_.parameter), checks};
    SourceView view = ready_.program.view({"record", request_to_bytes(request)});
    plan_ = recording::plan_from_bytes(view.index);
    text_ = std::move(view.text);
  }

  // The earlier launches are made once more, in a build from which their variables can be read.
  void fetch_program_variables() {
    variables_ = ProgramVariables(plan_.program);
    if (variables_.empty() || settings_.launch_number == 1 || ready_.step.launch.is_piglit_test ||
        launches_to_run(workload_.file, options_.launch).size() == 1)
      return;
    const SilencedOutput silence;
    std::string& source = workload_.file.source;
    const std::string own = std::exchange(source, source + variables_.copying_kernel());
    variables_.save(
        device_,
        run_launches_before(workload_, options_, journal_, settings_.launch_number).program.handle);
    source = own;
  }

  // This comes before any run that could crash, or could keep the device busy for ever.
  void look_for_faults() {
    const SilencedOutput silence;
    journal_.enter("launch", signature_.name + ", with the checks,");
    faults_ = find_faults(device_, ready_.program, launch_, ready_.step.launch.allowed, variables_,
                          patience_);
    memory_->restore();
    if (!faults_.gap.empty() && search_.kind == Search::Kind::fault)
      throw Error("no fault is known, as the launch was not checked in full: " + faults_.gap);
    if (!faults_.gap.empty())
      recording_.warnings.push_back("a fault may go unmarked: " + faults_.gap);
    if (faults_.found.empty())
      return;
    if (search_.kind == Search::Kind::by_id && settings_.work_item.empty() &&
        search_.breakpoints.empty())
      search_.kind = Search::Kind::fault;
    // Many devices bear a divergent barrier, and the checks would end the recording there.
    recording_.has_checks = search_.kind == Search::Kind::fault || !faults_.has_only_divergence;
  }

  void run_plainly() {
    journal_.enter("launch", signature_.name);
    is_long_ = run_kernel(device_, kernel_, range_) >= long_launch_milliseconds &&
               group_count() >= many_groups;
    memory_->note_plain_run();
  }

  RecorderBuild build(std::string macros) const {
    if (runs_in_turns_)
      macros += "#define __cldbg_some_groups\n";
    if (runs_all_at_once())
      macros += "#define __cldbg_all_groups\n";
    journal_.enter("launch", signature_.name + ", with the recorder,");
    return {device_, launch_, {device_, build_options_, text_, variables_}, macros, plan_, faults_};
  }

  // A compiler that may assume finite numbers can drop a test for the others. Returns whether the
  // options had let it.
  bool allow_any_number() {
    const std::string before = std::exchange(build_options_, without_finite_math(build_options_));
    if (before == build_options_)
      return false;
    unlogged_.reset();
    recording_.warnings.emplace_back(
        "the search has left out the options that rule out NaNs and infinities");
    return true;
  }

  SearchBuffer run_unlogged(GroupRange groups) {
    if (!unlogged_)
      unlogged_.emplace(build("#define __cldbg_unlogged\n"));
    SearchBuffer buffer = {groups, element_.offset, element_.size};
    unlogged_->run(
        sizeof buffer, [&](char* place) { store(place, buffer); },
        [&](std::string_view bytes) { buffer = load<SearchBuffer>(bytes.data()); });
    return buffer;
  }

  void run_search() {
    if (product_of(range_.global) > UINT32_MAX) // OpenCL 1.2 has no wider atomics.
      throw Error(fmt::format("a search can take at most {} work-items", UINT32_MAX));
    memory_->restore();
    const SearchBuffer found = run_unlogged({});
    finding_.is_constant = found.matches.work_items == 0;
    if (finding_.is_constant && search_.seeks_number() && allow_any_number())
      return run_search();
    const SearchBuffer::Tally& tally =
        finding_.is_constant ? found.constant_matches : found.matches;
    finding_.work_items = tally.work_items;
    if (tally.work_items == 0) {
      journal_.enter("result");
      throw no_match();
    }
    Sizes work_item = recording_.offset;
    for (std::size_t at = 0, rest = tally.lowest; at < work_item.size();
         rest /= range_.global[at++])
      work_item[at] += rest % range_.global[at];
    choose_group(recording_, range_, work_item);
  }

  Error no_match() const {
    if (is_spoilt())
      return Error("the search has ended at a fault: " + describe_fault(faults_.found[0]));
    std::string text = describe_no_match(search_) + ", so nothing was recorded";
    if (search_.seeks_number()) {
      using Where = WatchedMemory::Where;
      const auto input = memory_->element_with(search_, Where::before_run);
      if (input)
        text += "; " + *input + " holds one before the launch";
      // An output may only have been given an input's, but a write to an image can overflow too.
      if (const auto output =
              memory_->element_with(search_, input ? Where::in_written_halves : Where::after_run))
        return Error(fmt::format("the search does not see what makes the value that {0} holds "
                                 "after the launch; --wrote '{0}' records its writer",
                                 *output));
    }
    return Error(text + (faults_.found.empty() ? "" : "; but " + describe_fault(faults_.found[0])),
                 exit_failed);
  }

  // Whether the checks stop work-items, so that the buffers' last contents mean nothing.
  bool is_spoilt() const { return recording_.has_checks && faults_.run.results.is_spoilt; }
  bool skips_later_groups() const {
    return runs_in_turns_ && (is_spoilt() || search_.kind == Search::Kind::fault);
  }

  GroupLog run_with_log(RecorderBuild& logged, GroupRange groups,
                        const std::vector<Words>& capacities,
                        const recording::LogGap& gap = {}) const {
    const recording::LogBuffer buffer(recording_.group_origin, recording_.group_size, capacities,
                                      gap, runs_all_at_once() ? memory_->buffer_sizes() : Sizes());
    GroupLog log;
    logged.run(
        buffer.bytes(),
        [&](char* place) {
          buffer.prepare(place, {groups, element_.offset, element_.size});
        },
        [&](std::string_view bytes) { log = buffer.read(bytes); });
    return log;
  }

  // The groups keep their order, as a later one may wait for an earlier one.
  GroupLog run_logged() {
    RecorderBuild logged = build("");
    const auto run_others = [&](GroupRange groups) {
      if (is_long_)
        run_unlogged(groups);
      else
        run_with_log(logged, groups, std::vector<Words>(product_of(recording_.group_size)));
    };
    const std::uint64_t group = number_of_group(recording_, range_);
    if (runs_in_turns_ && group > 0) {
      memory_->restore();
      run_others({0, group});
      memory_->note_earlier_groups();
    }
    GroupLog log = run_until_logs_fit(logged, {group, group + 1});
    if (runs_in_turns_ && !skips_later_groups() && group + 1 < group_count())
      run_others({.first = group + 1});
    return log;
  }

  GroupLog run_until_logs_fit(RecorderBuild& logged, GroupRange groups) {
    const std::size_t work_items = product_of(recording_.group_size), chosen = recording_.chosen;
    recording_.size_limit = std::min(recording_.size_limit, device_.limits.buffer_bytes / 2);
    const Words limit = recording_.size_limit / sizeof(Words);
    std::vector<Words> capacities(
        work_items, std::min<Words>(limit, first_log_bytes / sizeof(Words)) / work_items);
    for (int attempt = 1;; ++attempt) {
      memory_->restore(true);
      GroupLog log = run_with_log(logged, groups, capacities);
      const std::vector<WorkItemLog>& logs = log.work_items;
      if (const std::uint64_t found_at = logs[chosen].found_at[finding_.is_constant];
          found_at > limit) {
        const Words window = std::min<Words>(limit / 4, window_bytes / sizeof(Words));
        capacities.assign(work_items, window / work_items);
        capacities[chosen] = 3 * window;
        memory_->restore(true);
        return run_with_log(logged, groups, capacities,
                            {chosen, window, found_at - window, plan_.points.size()});
      }
      // With atomics, a work-item may take a longer way next time.
      std::vector<Words> needs;
      needs.reserve(work_items);
      for (const WorkItemLog& own : logs)
        needs.push_back(std::min<std::uint64_t>(limit, own.needed + (own.needed / 8UL << attempt)));
      const std::vector<Words> shares = recording::share_out(needs, chosen, limit);
      bool would_gain = false;
      for (std::size_t at = 0; at < work_items; ++at)
        would_gain |= logs[at].entries_left_out > 0 && shares[at] > capacities[at];
      if (!would_gain || attempt == most_attempts)
        return log;
      capacities = shares;
    }
  }

  void read(const GroupLog& log) {
    recording_.program = std::move(plan_.program);
    recording_.program.pointer_bits = log.pointer_bits;
    if (group_count() == 1) // Otherwise another group may have changed them.
      variables_.keep_in(recording_.program);
    const std::map<Id, Id> memory_of = memory_->add_regions(recording_.program, plan_.parameters);
    memory_->add_earlier_changes(recording_.program);
    for (std::size_t at = 0; at < log.changed_by_others.size(); ++at)
      if (const auto buffer = memory_of.find(plan_.parameters.at(at).region);
          buffer != memory_of.end())
        note_changes(recording_.program.regions[buffer->second], log.changed_by_others[at]);
    const bool has_invalid_read = std::ranges::any_of(
        faults_.found, [](const auto& fault) { return fault.is_access && !fault.writes; });
    recording::LoggedGroup group =
        read_logs(log.work_items, plan_.points, memory_of, recording_.program,
                  has_invalid_read && group_count() > 1);
    recording_.histories = std::move(group.histories);
    check_and_index(recording_);

    std::uint64_t room = recording_.size_limit;
    for (const WorkItemLog& own : log.work_items)
      room -= own.entries.size();
    memory_->keep_contents(recording_, room);
    if ((!is_spoilt() || group_count() > 1) && !skips_later_groups())
      memory_->note_other_groups(recording_);
    if (recording_.has_checks)
      end_with_first_stop(recording_);
    else
      memory_->judge(recording_, [this] { run_kernel(device_, kernel_, range_); });
    choose_statement(memory_of, group.matches[recording_.chosen]);
  }

  void choose_statement(const std::map<Id, Id>& memory_of, recording::Matches matches) {
    std::size_t chosen_fault = SIZE_MAX;
    std::erase_if(matches, [&](const auto& match) {
      return match.second > recording_.histories[recording_.chosen].events.size();
    });
    if (search_.kind == Search::Kind::fault) {
      chosen_fault = choose_fault(recording_, faults_.found);
    } else if (search_.kind == Search::Kind::write) {
      const Id parameter = plan_.parameters.at(element_.parameter).region;
      const bool is_image = binding_.memory[element_.parameter]->is_image();
      choose_last_write(
          recording_, search_, finding_,
          {is_image ? parameter : memory_of.at(parameter), element_.offset, element_.size});
    } else if (search_.kind != Search::Kind::by_id) {
      choose_match(recording_, search_, finding_, matches);
    }
    for (std::size_t at = 0; at < faults_.found.size(); ++at)
      if (at != chosen_fault)
        recording_.warnings.push_back(describe_fault(faults_.found[at]));
    if (std::ranges::count(faults_.run.results.findings, checks::Kind::endless_loop,
                           &checks::Finding::kind) > 0)
      recording_.warnings.emplace_back("if that loop is only long, give a larger --timeout");
  }

  Workload& workload_;
  const Device& device_;
  const RunOptions& options_;
  StagedJournal& journal_;
  const recording::Settings& settings_;
  Search search_;
  Seconds patience_;
  const ReadyLaunch ready_;
  const Kernel& kernel_;
  const SourceFunction& signature_;
  std::vector<Argument> arguments_;
  Binding binding_;
  BoundLaunch launch_;
  Range& range_ = launch_.range;
  std::optional<WatchedMemory> memory_;
  ProgramVariables variables_;
  LaunchFaults faults_;
  recording::SoughtElement element_;
  recording::SearchResult finding_;
  std::string text_, build_options_; // The instrumented program's.
  bool is_long_ = false, runs_in_turns_ = false;
  std::optional<RecorderBuild> unlogged_;
  recording::LogPlan plan_;
  Recording recording_;
};

} // namespace

void record_launch(Workload& workload, const RunOptions& options, StagedJournal& journal,
                   recording::Settings settings, Seconds patience) {
  if (workload.saved)
    throw Error("recording needs the source, and " + options.file + " is a binary or a dump");
  check_device(workload.device);
  // An earlier launch with a fault would crash before the last one could be searched.
  const bool tries_each =
      settings.search.kind == Search::Kind::fault && settings.launch_number == 0;
  const std::size_t count = tries_each ? launches_to_run(workload.file, options.launch).size() : 1;
  for (std::size_t number = 1; number <= count; ++number) {
    if (tries_each)
      settings.launch_number = number;
    if (auto recording = Recorder(workload, options, journal, settings, patience).record()) {
      if (count > 1)
        recording->reason += fmt::format(" This is launch {}.", number);
      journal.enter("result");
      return write_recording(settings.output, *recording);
    }
  }
  journal.enter("result");
  throw Error(describe_no_match(settings.search) + ", so nothing was recorded; 'cldbg run --check' "
                                                   "also finds races and uninitialised values",
              exit_failed);
}

} // namespace cldbg
