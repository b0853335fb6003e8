#include "lib/verify/doctor/trial.hpp"

#include "lib/base/support/files.hpp"
#include "lib/base/support/layout.hpp"
#include "lib/base/support/text.hpp"

#include <algorithm>
#include <fmt/ranges.h>

namespace cldbg {
namespace {

// The indexes of the inquiry's stops.
enum { function_stop, single_stop, group_stop, calls_stop };

// A question, and its answer in doctor.cl's launches.
struct Fact {
  std::string expression, value;
};
const std::vector<Fact> plain_locals = {{"doctor_seed", "7100"},
                                        {"doctor_scalar", "7101"},
                                        {"doctor_vector", "{7103, 7104}"},
                                        {"doctor_pair", "{first = 7105, second = 7106}"}};
const Fact volatile_local = {"doctor_volatile", "7102"};
const Fact used_call = {"doctor_used_helper(3000, 1100)", "7100"};
const Fact plain_call = {"doctor_helper(3000, 1100)", "7100"};
const std::vector<std::string> group_values = {"7100", "7101", "7102", "7103"};

std::size_t line_of(const std::string& comment) {
  const std::string source = read_text(doctor_kernel());
  return 1 + std::ranges::count(source.substr(0, source.find(comment)), '\n');
}

ask::Stop stop_at(const std::string& comment, std::vector<std::size_t> hits,
                  const std::vector<Fact>& facts) {
  ask::Stop stop = {.file = doctor_kernel(), .line = line_of(comment), .hits = std::move(hits)};
  for (const Fact& fact : facts)
    stop.questions.push_back({.text = fact.expression});
  return stop;
}

class TrialJudge {
public:
  explicit TrialJudge(const ask::Replies& replies) : replies_(replies) {
    const std::vector<ask::Stop> stops = trial_inquiry().stops;
    for (const ask::Visit& visit : replies.visits)
      for (std::size_t at = 0; at < visit.answers.size(); ++at)
        answers_[stops[visit.stop].questions[at].text].push_back(describe(visit.answers[at]));
  }

  StageResult breakpoint() const {
    if (has_visited(function_stop))
      return {"breakpoint", StageVerdict::works};
    if (!replies_.visits.empty())
      return {"breakpoint", StageVerdict::fails, "it did not stop at the kernel's name",
              "Set breakpoints by file and line."};
    const std::string cause = trouble();
    const bool is_forbidden =
        cause.find("ptrace") != cause.npos || cause.find("not permitted") != cause.npos;
    return {"breakpoint", StageVerdict::fails, "it did not stop in the kernel" + cause,
            is_forbidden ? "Allow ptrace; in a container, add the capability SYS_PTRACE."
                         : "Check that 'cldbg run --debug' works, then try another debugger."};
  }

  StageResult line() const {
    if (has_visited(single_stop))
      return {"line", StageVerdict::works};
    return {"line", StageVerdict::fails,
            fmt::format("it did not stop at doctor.cl:{}{}", line_of("// single stop"), trouble()),
            "See with 'cldbg dump' whether the runtime writes line tables."};
  }

  StageResult locals(const Debugger& debugger) const {
    const auto wrong = std::ranges::find_if(plain_locals, [&](auto& it) { return !shows(it); });
    if (wrong == plain_locals.end())
      return {"locals", StageVerdict::works};
    if (shows(volatile_local))
      return {"locals", StageVerdict::partly, gave(wrong->expression),
              "Declare a scalar volatile to keep it. Beware: the name of a lost one may find a "
              "global of libc."};
    return {"locals", StageVerdict::fails, gave(wrong->expression),
            debugger.kind == &lldb_kind()
                ? "LLDB does not read the variables of OpenCL C; use gdb."
                : "Use a runtime for which this works, such as PoCL 3.1 or Intel's CPU runtime."};
  }

  StageResult groups() const {
    StageResult plain = group_variable("doctor_own");
    if (plain.verdict != StageVerdict::fails)
      return plain;
    StageResult kept = group_variable("doctor_own_volatile");
    if (kept.verdict == StageVerdict::fails)
      return kept;
    return {"groups", StageVerdict::partly, plain.seen,
            "Declare the variable volatile." + (kept.advice.empty() ? "" : " " + kept.advice)};
  }

  StageResult calls() const {
    if (shows(plain_call))
      return {"calls", StageVerdict::works};
    if (shows(used_call))
      return {"calls", StageVerdict::partly, gave(plain_call.expression),
              "Mark a function __attribute__((used)) to call it."};
    return {"calls", StageVerdict::fails, gave(plain_call.expression),
            "Step into the function instead, or use gdb with Intel's CPU runtime."};
  }

private:
  bool has_visited(std::size_t stop) const {
    return std::ranges::count(replies_.visits, stop, &ask::Visit::stop) > 0;
  }
  std::string trouble() const {
    const auto& failure = replies_.failure;
    return failure ? fmt::format(": {} {}", failure->detail("cause"),
                                 last_line(failure->detail("seen")))
                   : "";
  }
  // One for each visit, and never none.
  std::vector<std::string> answers_to(const std::string& expression) const {
    const auto found = answers_.find(expression);
    return found != answers_.end() ? found->second : std::vector{"no answer" + trouble()};
  }
  bool shows(const Fact& fact) const { return answers_to(fact.expression)[0] == fact.value; }
  std::string gave(const std::string& expression) const {
    return expression + " gave: " + last_line(answers_to(expression)[0]);
  }

  // Each stop must show its own work-item's value, in whatever order they run.
  StageResult group_variable(const std::string& name) const {
    const std::vector<std::string> shown = answers_to(name);
    if (shown[0] == fmt::format("{{{{{{{}}}}}}}", fmt::join(group_values, ", ")))
      return {
          "groups", StageVerdict::partly, gave(name),
          "A variable is an array [z][y][x] over the group; 'cldbg debug' picks one work-item's."};
    if (std::ranges::is_permutation(shown, group_values))
      return {"groups", StageVerdict::works};
    return {
        "groups", StageVerdict::fails,
        fmt::format("after a barrier, a group of four showed {} for {}", fmt::join(shown, ", "),
                    name),
        "Do not trust variables in groups of more than one work-item; use --local 1 if you can."};
  }

  const ask::Replies& replies_;
  std::map<std::string, std::vector<std::string>> answers_; // By expression.
};

} // namespace

fs::path doctor_kernel() {
  return data_folder() / "lib/verify/doctor/doctor.cl";
}

ask::Inquiry trial_inquiry() {
  std::vector<Fact> locals = plain_locals;
  locals.push_back(volatile_local);
  return {
      .run = {.file = doctor_kernel(), .debug = true, .quiet = true},
      .stops = {{.hits = {1}, .function = "doctor_single"},
                stop_at("// single stop", {1}, locals),
                stop_at("// group stop", {1, 2, 3, 4}, {{"doctor_own"}, {"doctor_own_volatile"}}),
                stop_at("// calls stop", {1}, {used_call, plain_call})},
      .runs_to_end = false};
}

Stages judge_trial(const Debugger& debugger, const ask::Replies& replies) {
  const TrialJudge judge(replies);
  const StageResult line = judge.line();
  if (line.verdict != StageVerdict::works)
    return {judge.breakpoint(), line, {"locals"}, {"groups"}, {"calls"}};
  const StageResult locals = judge.locals(debugger);
  return {judge.breakpoint(), line, locals,
          locals.verdict == StageVerdict::fails ? StageResult{"groups"} : judge.groups(),
          judge.calls()};
}

Process debug_command_process(const Debugger& debugger) {
  return {.words = {fs::read_symlink("/proc/self/exe"), "debug", doctor_kernel(), "--gdb",
                    debugger.command, "--break", std::to_string(line_of("// group stop")),
                    "--work-item", "2", "--batch", "-ex", "print doctor_own"}};
}

StageResult judge_debug_command(const FoundDebugger& found, const ProcessResult& result) {
  if (result.ok() && result.out.find(fmt::format("$1 = {}\n", group_values[2])) != result.out.npos)
    return {"debug", StageVerdict::works};
  std::string seen = last_line(result.err.empty() ? result.out : result.err);
  if (!found.has_python)
    seen = found.debugger.name + " has no Python that works";
  else if (seen.empty() || result.timed_out())
    seen = "it " + result.describe();
  return {"debug", StageVerdict::fails, seen,
          "It needs GDB 11 or later, with Python and the modules in its data-directory."};
}

} // namespace cldbg
