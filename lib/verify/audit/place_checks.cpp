#include "lib/verify/audit/place_checks.hpp"

#include "lib/host/traits.h"
#include "lib/verify/audit/doubt.hpp"
#include "lib/verify/audit/variable_checks.hpp"

#include <algorithm>
#include <charconv>
#include <fmt/core.h>
#include <map>
#include <set>

namespace cldbg::audit {
namespace {

using known::Owner;
using Backtrace = std::vector<DescribedFrame>; // The innermost first.

std::set<std::uint64_t> line_addresses(const Accounts& accounts, std::size_t line) {
  const recording::Place& place = accounts.site(line).place;
  return accounts.starts_of(place.file, place.line);
}

void explain_no_stop(const Accounts& accounts, Check& check) {
  const auto described = line_addresses(accounts, check.line);
  const auto& used = accounts.replies.breakpoints[check.line].addresses;
  check.truth = Truth::missing;
  check.fault = Fault::no_stop;
  check.shown = "no stop";
  check.owner = Owner::debugger;
  if (described.empty()) {
    check.owner = Owner::runtime;
    check.evidence = "The line table starts no statement on this line.";
  } else if (used.empty()) {
    check.evidence =
        "The line table has code for this line, and the debugger put no breakpoint there.";
  } else {
    check.owner = Owner::runtime;
    check.evidence = "The line table starts this line at an address that the group never reaches.";
  }
}

void explain_false_stop(const Accounts& accounts, Check& check) {
  const bool is_described =
      line_addresses(accounts, check.line).contains(check.visit->frames[0].pc);
  check.truth = Truth::wrong;
  check.fault = Fault::false_stop;
  check.owner = is_described ? Owner::runtime : Owner::debugger;
  check.evidence = is_described
                       ? "The line table gives this line an address that the group reaches."
                       : "The line table does not give this line the stop's address.";
}

// A breakpoint lies on the line's first statement, or on code that runs at least as often.
void check_hit_count(const Accounts& accounts, const MatchedLine& match, Check& check) {
  const Line& line = accounts.lines[check.line];
  const std::size_t hits = accounts.replies.breakpoints[check.line].hits;
  const std::size_t runs = count_runs(line);
  if (!has_too_few_hits(accounts, check.line) && !match.skips_work_items) {
    if (hits < runs || is_cut_short(accounts.recording))
      check.doubt = "It stops, but runs too often for all its stops to be counted.";
    return;
  }
  if (accounts.replies.failure || may_take_another_path(accounts.recording)) {
    check.doubt = "It stops less often than it was recorded to run, but the two runs may differ.";
    return;
  }
  std::set<std::uint32_t> work_items;
  for (const Moment& moment : line.moments)
    work_items.insert(moment.work_item);
  check.truth = Truth::missing;
  check.fault = Fault::missed_stops;
  check.recorded = fmt::format("it runs {} times, in {} work-item{}", runs, work_items.size(),
                               work_items.size() == 1 ? "" : "s");
  check.shown = fmt::format("{} stop{}{}", hits, hits == 1 ? "" : "s",
                            hits >= runs ? ", in only some of the work-items" : "");
  check.owner = Owner::runtime;
  check.evidence = "The code at which the line table first starts this line runs less often than "
                   "the line does.";
}

// "_Z4lerpff" and Clang's name for a kernel's body give the name in the source.
std::string_view source_name(std::string_view name) {
  if (const std::string_view prefix = cldbg_kernel_body_prefix; name.starts_with(prefix))
    return name.substr(prefix.size());
  if (!name.starts_with("_Z"))
    return name.substr(0, name.find('('));
  name.remove_prefix(name.starts_with("_ZL") ? 3 : 2);
  std::size_t length = 0;
  const char* start = std::from_chars(name.data(), name.data() + name.size(), length).ptr;
  return name.substr(start - name.data(), length);
}

// A recorded call may be shown on any line of its statement.
struct RecordedFrame {
  std::string function;
  std::size_t line, first_line, last_line;
  auto operator<=>(const RecordedFrame&) const = default;
};
using RecordedStack = std::vector<RecordedFrame>;

RecordedStack stack_of(const Playback& playback) {
  const recording::Program& program = playback.recording().program;
  RecordedStack stack;
  for (const auto& [statement, call] : playback.frames()) {
    const recording::Site& site = program.sites[statement];
    const std::size_t line = (call != recording::none ? program.sites[call] : site).place.line;
    stack.insert(stack.begin(), {program.functions[site.function].name, line, site.place.line,
                                 std::max<std::size_t>(site.last_line, line)});
  }
  return stack;
}

// The runtime's own frames, outside the kernel's, do not count.
bool shows_stack(const Backtrace& frames, const RecordedStack& stack) {
  return frames.size() >= stack.size() &&
         std::equal(stack.begin(), stack.end(), frames.begin(), [](auto& recorded, auto& shown) {
           return source_name(shown.function) == recorded.function &&
                  shown.line >= recorded.first_line && shown.line <= recorded.last_line;
         });
}

template <class Frames>
std::string format_frames(const Frames& frames, std::size_t count) {
  std::string text;
  for (std::size_t at = 0; at < std::min(count, frames.size()); ++at)
    text += fmt::format("{}{}:{}", at > 0 ? " < " : "", frames[at].function, frames[at].line);
  return text;
}

// What the DWARF says at the addresses of the debugger's frames.
Backtrace described_backtrace(const Accounts& accounts, const ask::Visit& visit) {
  std::uint64_t pc = visit.frames[0].pc;
  Backtrace frames = accounts.object.frames_at(pc);
  frames.erase(frames.begin(), frames.begin() + static_cast<long>(frame_of_line(accounts, visit)));
  for (const ask::Frame& frame : visit.frames)
    if (frame.pc != 0 && frame.pc != pc) {
      pc = frame.pc;
      // A caller's address follows its call.
      std::ranges::move(accounts.object.frames_at(pc - 1), std::back_inserter(frames));
    }
  return frames;
}

void explain_backtrace(const Accounts& accounts, const std::set<RecordedStack>& stacks,
                       Check& check) {
  const Backtrace described = described_backtrace(accounts, *check.visit);
  const RecordedStack& stack = *stacks.begin();
  check.truth = Truth::wrong;
  check.fault = Fault::wrong_backtrace;
  check.evidence = "The DWARF gives " + format_frames(described, stack.size()) + ".";
  check.is_renamed = std::ranges::any_of(
      described, [](const auto& frame) { return frame.function.starts_with(renaming_prefix); });
  // Only the debugger unwinds, so a caller that is not there at all may be its fault too.
  const bool lacks_caller = stack.size() > 1 && described.size() < stack.size();
  if (std::ranges::any_of(stacks, [&](auto& other) { return shows_stack(described, other); }))
    check.owner = Owner::debugger;
  else if (!lacks_caller || accounts.is_optimised)
    check.owner = Owner::runtime;
}

// The debugger may rightly name any line that starts at the address.
bool is_shown_as_other_line(const Accounts& accounts, const ask::Visit& visit) {
  const ask::Frame& top = visit.frames[0];
  const auto starts_here = [&](const std::filesystem::path& file) {
    return file.filename() == std::filesystem::path(top.file).filename() &&
           accounts.object.addresses_of(file, top.line).contains(top.pc);
  };
  return top.line != accounts.site(visit.stop).place.line &&
         (std::ranges::any_of(accounts.object.source_files(), starts_here) ||
          std::ranges::count(accounts.object.frames_at(top.pc), top.line, &DescribedFrame::line));
}

void judge_backtrace(const Accounts& accounts, const std::set<RecordedStack>& stacks,
                     const ask::Visit& visit, Check& check) {
  Backtrace frames;
  for (const ask::Frame& frame : visit.frames)
    frames.push_back({frame.function, frame.line});
  const auto found =
      std::ranges::find_if(stacks, [&](auto& stack) { return shows_stack(frames, stack); });
  if (found == stacks.end() && may_take_another_path(accounts.recording))
    return;
  const RecordedStack& stack = found != stacks.end() ? *found : *stacks.begin();
  check.visit = &visit;
  check.truth = Truth::right;
  check.recorded = format_frames(stack, stack.size());
  check.shown = format_frames(frames, stack.size());
  if (found == stacks.end())
    explain_backtrace(accounts, stacks, check);
}

} // namespace

std::vector<Check> check_stops(const Accounts& accounts, const std::vector<MatchedLine>& matches) {
  std::vector<Check> checks;
  for (std::size_t line = 0; line < accounts.lines.size(); ++line) {
    const auto& moments = accounts.lines[line].moments;
    const auto& visits = accounts.replies.visits;
    const auto visit = std::ranges::find_if(visits, [&](const ask::Visit& one) {
      return one.stop == line && (!moments.empty() || !is_shown_as_other_line(accounts, one));
    });
    Check& check = checks.emplace_back(Check{Check::Subject::stop, line});
    check.visit = visit != visits.end() ? &*visit : nullptr;
    check.recorded = moments.empty() ? "it does not run" : "it runs";
    check.shown = check.visit != nullptr ? "a stop" : "no stop";
    if (takes_no_stop(accounts, line))
      explain_no_stop(accounts, check);
    else if (check.visit == nullptr ? moments.empty() && !accounts.replies.failure
                                    : !moments.empty())
      check.truth = Truth::right;
    else if (check.visit != nullptr && !may_take_another_path(accounts.recording))
      explain_false_stop(accounts, check);
    if (check.truth == Truth::right && check.visit != nullptr)
      check_hit_count(accounts, matches[line], check);
  }
  return checks;
}

std::vector<Check> check_backtraces(const Accounts& accounts) {
  std::vector<Moment> moments;
  std::vector<std::size_t> line_of_moment;
  for (std::size_t line = 0; line < accounts.lines.size(); ++line) {
    std::ranges::copy(accounts.lines[line].moments, std::back_inserter(moments));
    line_of_moment.resize(moments.size(), line);
  }
  std::map<std::size_t, std::set<RecordedStack>> stacks;
  visit_moments(accounts.recording, moments, [&](std::size_t at, const Playback& playback) {
    stacks[line_of_moment[at]].insert(stack_of(playback));
  });

  std::vector<Check> checks;
  for (const auto& [line, recorded] : stacks) {
    Check& check = checks.emplace_back(Check{Check::Subject::backtrace, line});
    for (const ask::Visit& visit : accounts.replies.visits)
      if (visit.stop == line && !check.is_finding() && !is_shown_as_other_line(accounts, visit))
        judge_backtrace(accounts, recorded, visit, check);
  }
  return checks;
}

bool is_copied(const Accounts& accounts, std::size_t line) {
  const std::size_t used = accounts.replies.breakpoints[line].addresses.size();
  return used > 0 && line_addresses(accounts, line).size() > used;
}

// The copies lie in the order of the work-items, and each starts with the line that follows the
// last barrier, or with the kernel's first.
bool is_in_later_copy(const Accounts& accounts, const Check& check) {
  const std::vector<Moment>& own = accounts.lines[check.line].moments;
  if (check.visit == nullptr || own.empty())
    return false;
  std::map<Moment, std::size_t> lines_in_turn;
  for (std::size_t line = 0; line < accounts.lines.size(); ++line)
    if (const auto& moments = accounts.lines[line].moments;
        has_too_few_hits(accounts, line) && moments.front().barriers == own.front().barriers)
      lines_in_turn.emplace(moments.front(), line);
  if (lines_in_turn.empty())
    return false;
  const std::set<std::uint64_t> starts = line_addresses(accounts, lines_in_turn.begin()->second);
  return std::distance(starts.begin(), starts.upper_bound(check.visit->frames[0].pc)) > 1;
}

std::size_t frame_of_line(const Accounts& accounts, const ask::Visit& visit) {
  const auto& functions = accounts.recording.program.functions;
  const Backtrace frames = accounts.object.frames_at(visit.frames[0].pc);
  for (std::size_t at = 0; at < frames.size(); ++at)
    if (source_name(frames[at].function) == functions[accounts.site(visit.stop).function].name)
      return at;
  return 0;
}

} // namespace cldbg::audit
