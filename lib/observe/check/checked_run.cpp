#include "lib/observe/check/checked_run.hpp"

#include "lib/base/support/error.hpp"

#include <CL/cl_icd.h>
#include <algorithm>
#include <cmath>
#include <memory>

namespace cldbg::checks {
namespace {

// No loop is cut off before this many turns.
constexpr double least_turns = 1 << 18;
// For a launch that cannot be made again to measure them.
constexpr double usual_turns_per_second = 1 << 22;

void require_success(cl_int code, const std::string& call) {
  const char* name = cldbg_error_name(code);
  if (code != CL_SUCCESS)
    throw Error("the state of the checks: " + call + ": " + (name ? name : "it failed"));
}

// Each of its calls has ended when it returns, as the queue may be out of order.
class DeviceState {
public:
  DeviceState(const LaunchCheck& check, const CheckedRun& run) : check_(check), run_(run) {}

  // Returns the kernel's time in milliseconds.
  double run(double most_turns) {
    clear(0, offsetof(Header, log));
    clear(sizeof(Header), check_.groups_start());
    write(sizeof(Header), check_.known_arguments().data(),
          check_.known_arguments().size() * sizeof(KnownArgument));
    for (std::size_t at = 0; at < check_.known_arguments().size(); ++at)
      for_unwritten_cells(at, CL_MAP_WRITE,
                          [](std::uint64_t& write, auto, auto) { write = unwritten_stamp; });
    double milliseconds = 0;
    header_->is_cut = 0;
    for (std::size_t batch = 0; batch < check_.batches() && !header_->is_cut; ++batch) {
      clear(check_.groups_start(), check_.bytes());
      const Limits limits = check_.limits(batch, static_cast<std::uint64_t>(most_turns));
      write(0, &limits, sizeof limits);
      milliseconds += run_.launch();
      read(0, header_.get(), offsetof(Header, keys));
    }
    const std::size_t count = std::min<std::size_t>(header_->entries, std::size(header_->log));
    read(offsetof(Header, log), header_->log, count * sizeof(Entry));
    return milliseconds;
  }

  const Header& header() const { return *header_; }

  std::vector<KnownArgument> arguments() const {
    std::vector<KnownArgument> known(check_.known_arguments().size());
    read(sizeof(Header), known.data(), known.size() * sizeof(KnownArgument));
    return known;
  }

  Stretches left_unwritten(std::size_t argument) const {
    Stretches left;
    for_unwritten_cells(argument, CL_MAP_READ, [&](std::uint64_t& write, auto begin, auto end) {
      if (write != unwritten_stamp)
        return;
      if (!left.empty() && left.rbegin()->second == begin)
        left.rbegin()->second = end;
      else
        left.emplace_hint(left.end(), begin, end);
    });
    return left;
  }

private:
  // VISIT gets the last write of each cell that stands for bytes which are unwritten before the
  // launch, and those bytes.
  void for_unwritten_cells(std::size_t argument, cl_map_flags flags, const auto& visit) const {
    const Stretches& unwritten = check_.shape().arguments[argument].facts.unwritten;
    const KnownArgument& known = check_.known_arguments()[argument];
    if (!check_.plan().follows_buffers || known.cells == 0 || unwritten.empty())
      return;
    const std::size_t shift = known.shift, first_cell = unwritten.begin()->first >> shift;
    const std::size_t skipped = first_cell * words_in_cell;
    cl_int code = CL_SUCCESS;
    auto* words = static_cast<std::uint64_t*>(run_.calls.clEnqueueMapBuffer(
        run_.queue, run_.state, CL_TRUE, flags, (known.cells + skipped) * 8,
        (words_for(unwritten.rbegin()->second, shift) - skipped) * 8, 0, nullptr, nullptr, &code));
    require_success(code, "clEnqueueMapBuffer");
    for (const auto& [begin, end] : unwritten)
      for (std::size_t cell = begin >> shift; cell << shift < end; ++cell)
        visit(words[cell * words_in_cell - skipped], std::max(begin, cell << shift),
              std::min(end, (cell + 1) << shift));
    finish(run_.calls.clEnqueueUnmapMemObject(run_.queue, run_.state, words, 0, nullptr, nullptr),
           "clEnqueueUnmapMemObject");
  }

  void finish(cl_int code, const char* call) const {
    require_success(code == CL_SUCCESS ? run_.calls.clFinish(run_.queue) : code, call);
  }

  void clear(std::size_t begin, std::size_t end) const {
    const cl_ulong zero = 0;
    if (begin < end)
      finish(run_.calls.clEnqueueFillBuffer(run_.queue, run_.state, &zero, sizeof zero, begin,
                                            end - begin, 0, nullptr, nullptr),
             "clEnqueueFillBuffer");
  }

  void write(std::size_t offset, const void* bytes, std::size_t size) const {
    if (size > 0)
      finish(run_.calls.clEnqueueWriteBuffer(run_.queue, run_.state, CL_FALSE, offset, size, bytes,
                                             0, nullptr, nullptr),
             "clEnqueueWriteBuffer");
  }

  void read(std::size_t offset, void* bytes, std::size_t size) const {
    if (size > 0)
      require_success(run_.calls.clEnqueueReadBuffer(run_.queue, run_.state, CL_TRUE, offset, size,
                                                     bytes, 0, nullptr, nullptr),
                      "clEnqueueReadBuffer");
  }

  const LaunchCheck& check_;
  const CheckedRun& run_;
  std::unique_ptr<Header> header_ = std::make_unique_for_overwrite<Header>();
};

std::uint64_t turns_before_cut(const Header& header) {
  const Entry* lowest = nullptr;
  for (std::size_t at = 0; at < std::min<std::size_t>(header.entries, std::size(header.log)); ++at)
    if (const Entry& entry = header.log[at];
        entry.fault == static_cast<std::uint64_t>(Fault::cut) &&
        (!lowest || entry.who < lowest->who))
      lowest = &entry;
  return lowest ? lowest->second : 0;
}

bool is_known_to_be_endless(const Results& results, const CheckedRun& run) {
  return std::ranges::any_of(results.findings, [&](const Finding& it) {
    return it.kind == Kind::endless_loop && run.endless_loops.contains(it.culprit.place);
  });
}

} // namespace

// The margin is for aligning each variable.
void add_device_limits(LaunchShape& shape, const _cl_icd_dispatch& calls, cl_device_id device,
                       cl_kernel kernel) {
  constexpr std::size_t margin = 1024;
  const auto ask = [&](cl_device_info what, auto value) {
    calls.clGetDeviceInfo(device, what, sizeof value, &value, nullptr);
    return value;
  };
  cl_ulong used = 0;
  calls.clGetKernelWorkGroupInfo(kernel, device, CL_KERNEL_LOCAL_MEM_SIZE, sizeof used, &used,
                                 nullptr);
  const cl_ulong local_bytes = ask(CL_DEVICE_LOCAL_MEM_SIZE, cl_ulong{});
  if (ask(CL_DEVICE_LOCAL_MEM_TYPE, cl_uint{}) == CL_LOCAL && used + margin < local_bytes)
    shape.spare_local_bytes = local_bytes - used - margin;
  shape.most_bytes = ask(CL_DEVICE_MAX_MEM_ALLOC_SIZE, cl_ulong{});
}

bool may_repeat(const Plan& plan) {
  return plan.is_repeatable && std::ranges::count(plan.sites, Kind::endless_loop, &Site::kind) > 0;
}

// OpenCL C has no clock, so the device counts turns. If a loop is cut off while there is time left,
// the launch is made again, with as many more turns as that time allows.
RunOutcome run_checked(const LaunchCheck& check, const CheckedRun& run, const Allowances& allowed) {
  DeviceState state(check, run);
  RunOutcome outcome;
  double turns =
      run.restore ? least_turns : std::max(least_turns, run.patience * usual_turns_per_second);
  if (run.most_turns > 0)
    turns = static_cast<double>(run.most_turns);
  for (double left = 1000 * run.patience;; run.restore()) {
    outcome.milliseconds = state.run(turns);
    outcome.results = results_of(state.header(), check, allowed);
    // The time of the first try proves nothing, as a runtime may compile the kernel in it.
    const bool is_first = turns == least_turns;
    left -= is_first ? 0 : outcome.milliseconds;
    const double factor =
        std::clamp(left / (1.25 * outcome.milliseconds), is_first ? 2.0 : 0.0, 16.0);
    if (!state.header().is_cut || !run.restore || run.most_turns > 0 || factor < 2 ||
        is_known_to_be_endless(outcome.results, run))
      break;
    turns *= std::floor(factor);
  }
  outcome.most_turns = static_cast<std::uint64_t>(turns);
  outcome.turns_before_cut = turns_before_cut(state.header());
  for (const KnownArgument& argument : state.arguments())
    outcome.is_written.push_back(argument.is_written != 0);
  // What a fault has left unwritten would only give further findings of that fault.
  outcome.unwritten.resize(check.known_arguments().size());
  for (std::size_t at = 0; !outcome.results.lacks_writes && at < outcome.unwritten.size(); ++at)
    outcome.unwritten[at] = state.left_unwritten(at);
  return outcome;
}

} // namespace cldbg::checks
