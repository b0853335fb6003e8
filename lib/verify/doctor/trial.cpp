#include "lib/verify/doctor/trial.hpp"

#include "lib/base/support/files.hpp"
#include "lib/base/support/layout.hpp"
#include "lib/base/support/text.hpp"

#include <algorithm>
#include <charconv>
#include <fmt/core.h>

namespace cldbg {
namespace {

// These follow from doctor.cl and its launches.
using Numbers = std::vector<long>;
constexpr long seed = 7100;
const Numbers group_values = {seed, seed + 1, seed + 2, seed + 3};
const std::map<std::string, Numbers> plain_locals = {{"doctor_seed", {seed}},
                                                     {"doctor_scalar", {seed + 1}},
                                                     {"doctor_vector", {seed + 3, seed + 4}},
                                                     {"doctor_pair", {seed + 5, seed + 6}}};

constexpr const char* other_runtime =
    "Use a runtime for which this works, such as PoCL 3.1 or Intel's CPU runtime.";

struct Dialect {
  std::vector<std::string> start;
  std::string before_program;
  // Each debugger has one way to take commands that goes on after an error: a flag before each
  // command or, if there is none here, standard input.
  std::string command_flag;
  std::string marker; // What stands before each reply.
  std::string break_at_function, break_at_line, remove_breakpoint, where, print, call;
  std::vector<std::string> before_calls;
  std::string advice_on_locals;
};

const Dialect& dialect_of(const Debugger& debugger) {
  static const std::map<const DebuggerKind*, Dialect> dialects = {
      {&gdb_kind(),
       {.start = {"-nx", "-batch", "-iex", "set breakpoint pending on", "-iex", "set width 0",
                  "-iex", "set unwindonsignal on"},
        .before_program = "--args",
        .command_flag = "-ex",
        .marker = "(doctor) ",
        .break_at_function = "break ",
        .break_at_line = "break doctor.cl:",
        .remove_breakpoint = "delete ",
        .where = "frame",
        .print = "print ",
        .call = "print ",
        .before_calls = {"set scheduler-locking on"},
        .advice_on_locals = other_runtime}},
      {&lldb_kind(),
       {.start = {"--no-lldbinit", "--batch", "--no-use-colors", "-O",
                  "settings set target.disable-aslr false", "-o",
                  "command source -e false -c false /dev/stdin"},
        .before_program = "--",
        .marker = "(lldb) ",
        .break_at_function = "breakpoint set --name ",
        .break_at_line = "breakpoint set --file doctor.cl --line ",
        .remove_breakpoint = "breakpoint delete ",
        .where = "frame info",
        .print = "frame variable ",
        .call = "expression ",
        .advice_on_locals = "LLDB does not read the variables of OpenCL C; use gdb."}}};
  return dialects.at(debugger.kind);
}

struct Command {
  std::string text;
  std::string key; // Under which its reply is kept.
};

std::string line_of(const std::string& comment) {
  const std::string source = read_text(doctor_kernel());
  return std::to_string(1 + std::ranges::count(source.substr(0, source.find(comment)), '\n'));
}

// The first launch has two work-items, so that the line is reached whether or not the function's
// breakpoint works. Calls come last, in a launch of their own, as one may wreck the program.
std::vector<Command> script(const Debugger& debugger) {
  const Dialect& say = dialect_of(debugger);
  const Command break_in_single = {say.break_at_line + line_of("// single stop")};
  std::vector<Command> commands = {{say.break_at_function + "doctor_single"},
                                   break_in_single,
                                   {"run", "run"},
                                   {say.remove_breakpoint + "1"},
                                   {"continue"},
                                   {say.where, "line"},
                                   {say.print + "doctor_volatile", "doctor_volatile"}};
  for (const auto& local : plain_locals)
    commands.push_back({say.print + local.first, local.first});
  commands.insert(commands.end(),
                  {{say.remove_breakpoint + "2"}, {say.break_at_line + line_of("// group stop")}});
  for (std::size_t stop = 0; stop < group_values.size(); ++stop) {
    commands.insert(commands.end(), {{"continue"},
                                     {say.print + "doctor_own", "doctor_own"},
                                     {say.print + "doctor_own_volatile", "doctor_own_volatile"}});
    if (stop == 0) // A runtime may stop only once for the whole group.
      commands.push_back(break_in_single);
  }
  commands.insert(commands.end(), {{say.remove_breakpoint + "3"}, {"continue"}});
  for (const std::string& command : say.before_calls)
    commands.push_back({command});
  for (const std::string helper : {"doctor_used_helper", "doctor_helper"})
    commands.push_back({say.call + helper + "(3000, 1100)", helper});
  return commands;
}

class Replies {
public:
  Replies(const Debugger& debugger, const ProcessResult& result) : ending_(result.describe()) {
    const std::string& marker = dialect_of(debugger).marker;
    const std::string& out = result.out;
    std::size_t at = 0;
    for (const auto& command : script(debugger)) {
      const std::string heading = marker + command.text + "\n";
      if ((at = out.find(heading, at)) == out.npos)
        break;
      at += heading.size();
      replies_[command.key].emplace_back(trim(out.substr(at, out.find(marker, at) - at)));
    }
  }

  std::vector<std::string> all(const std::string& key) const {
    const auto found = replies_.find(key);
    return found != replies_.end() ? found->second
                                   : std::vector{"no reply: the debugger " + ending_};
  }
  std::string first(const std::string& key) const { return all(key)[0]; }

private:
  std::map<std::string, std::vector<std::string>> replies_;
  std::string ending_;
};

// What stands after "$1 = " or "(int) name = ".
std::string value_in(const std::string& reply) {
  const auto equals = reply.find(" = ");
  return equals == reply.npos ? last_line(reply) : reply.substr(equals + 3);
}

Numbers numbers_in(const std::string& reply) {
  Numbers numbers;
  const std::string value = reply.find(" = ") == reply.npos ? "" : value_in(reply);
  for (std::size_t at = 0; (at = value.find_first_of("-0123456789", at)) != value.npos; ++at)
    at = std::from_chars(&value[at], value.data() + value.size(), numbers.emplace_back()).ptr -
         value.data();
  return numbers;
}

std::string gave(const std::string& expression, const std::string& reply) {
  return fmt::format("{} gave: {}", expression, last_line(value_in(reply)));
}

StageResult judge_breakpoint(const Replies& replies) {
  const std::string run = replies.first("run");
  const auto says = [&](const char* text) { return run.find(text) != run.npos; };
  if ((says("Breakpoint 1") || says("= breakpoint 1")) && says("doctor_single"))
    return {"breakpoint", StageVerdict::works};
  if (says("doctor_single"))
    return {"breakpoint", StageVerdict::fails, "it did not stop at the kernel's name",
            "Set breakpoints by file and line."};
  return {"breakpoint", StageVerdict::fails, "it did not stop in the kernel: " + last_line(run),
          says("ptrace") || says("not permitted")
              ? "Allow ptrace; in a container, add the capability SYS_PTRACE."
              : "Check that 'cldbg run --debug' works, then try another debugger."};
}

StageResult judge_line(const Replies& replies) {
  const std::string place = "doctor.cl:" + line_of("// single stop");
  if (replies.first("line").find(place) != std::string::npos)
    return {"line", StageVerdict::works};
  return {"line", StageVerdict::fails,
          fmt::format("it did not stop at {}: {}", place, last_line(replies.first("line"))),
          "See with 'cldbg dump' whether the runtime writes line tables."};
}

StageResult judge_locals(const Replies& replies, const Debugger& debugger) {
  const auto wrong = std::ranges::find_if(plain_locals, [&](const auto& local) {
    return numbers_in(replies.first(local.first)) != local.second;
  });
  if (wrong == plain_locals.end())
    return {"locals", StageVerdict::works};
  const std::string seen = gave(wrong->first, replies.first(wrong->first));
  if (numbers_in(replies.first("doctor_volatile")) == Numbers{seed + 2})
    return {"locals", StageVerdict::partly, seen,
            "Declare a scalar volatile to keep it. Beware: the name of a lost one may find a "
            "global of libc."};
  return {"locals", StageVerdict::fails, seen, dialect_of(debugger).advice_on_locals};
}

// Each stop must show its own work-item's value, in whatever order they run.
StageResult judge_group_variable(const Replies& replies, const std::string& name) {
  Numbers shown;
  std::string values;
  for (const auto& reply : replies.all(name)) {
    const Numbers numbers = numbers_in(reply);
    shown.insert(shown.end(), numbers.begin(), numbers.end());
    values += (values.empty() ? "" : ", ") + (numbers.empty() ? "nothing" : value_in(reply));
  }
  if (numbers_in(replies.first(name)) == group_values)
    return {
        "groups", StageVerdict::partly, gave(name, replies.first(name)),
        "A variable is an array [z][y][x] over the group; 'cldbg debug' picks one work-item's."};
  if (std::ranges::is_permutation(shown, group_values))
    return {"groups", StageVerdict::works};
  return {"groups", StageVerdict::fails,
          shown.empty() ? gave(name, replies.first(name))
                        : fmt::format("after a barrier, four stops showed {} for {}", values, name),
          "Do not trust variables in groups of more than one work-item; use --local 1 if you can."};
}

StageResult judge_groups(const Replies& replies) {
  StageResult plain = judge_group_variable(replies, "doctor_own");
  if (plain.verdict != StageVerdict::fails)
    return plain;
  StageResult kept = judge_group_variable(replies, "doctor_own_volatile");
  if (kept.verdict == StageVerdict::fails)
    return kept;
  return {"groups", StageVerdict::partly, plain.seen,
          "Declare the variable volatile." + (kept.advice.empty() ? "" : " " + kept.advice)};
}

StageResult judge_calls(const Replies& replies) {
  const auto answers = [&](const char* helper) {
    return numbers_in(replies.first(helper)) == Numbers{seed};
  };
  if (answers("doctor_helper"))
    return {"calls", StageVerdict::works};
  const std::string seen = gave("doctor_helper(3000, 1100)", replies.first("doctor_helper"));
  if (answers("doctor_used_helper"))
    return {"calls", StageVerdict::partly, seen,
            "Mark a function __attribute__((used)) to call it."};
  return {"calls", StageVerdict::fails, seen,
          "Step into the function instead, or use gdb with Intel's CPU runtime."};
}

} // namespace

fs::path doctor_kernel() {
  return data_folder() / "lib/verify/doctor/doctor.cl";
}

Process trial_process(const Debugger& debugger) {
  const Dialect& say = dialect_of(debugger);
  Process process{.words = debugger.words(say.start), .err = Stream::merge};
  auto& words = process.words;
  for (const auto& command : script(debugger))
    if (say.command_flag.empty()) // It then repeats each command after the marker by itself.
      *process.input += command.text + "\n";
    else
      words.insert(words.end(), {say.command_flag, "echo " + say.marker + command.text + "\\n",
                                 say.command_flag, command.text});
  words.insert(words.end(), {say.before_program, tools_folder() / "cldbg-runner", "--debug",
                             "--quiet", doctor_kernel()});
  return process;
}

Stages judge_trial(const Debugger& debugger, const ProcessResult& result) {
  const Replies replies(debugger, result);
  const StageResult breakpoint = judge_breakpoint(replies);
  const StageResult line = judge_line(replies);
  if (line.verdict != StageVerdict::works)
    return {breakpoint, line, {"locals"}, {"groups"}, {"calls"}};
  const StageResult locals = judge_locals(replies, debugger);
  if (locals.verdict == StageVerdict::fails)
    return {breakpoint, line, locals, {"groups"}, judge_calls(replies)};
  return {breakpoint, line, locals, judge_groups(replies), judge_calls(replies)};
}

Process debug_command_process(const Debugger& debugger) {
  return {.words = {fs::read_symlink("/proc/self/exe"), "debug", doctor_kernel(), "--gdb",
                    debugger.command, "--break", line_of("// group stop"), "--work-item", "2",
                    "--batch", "-ex", "print doctor_own"}};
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
