#include "lib/verify/export/cause_test.hpp"

#include "lib/base/support/files.hpp"
#include "lib/base/support/text.hpp"
#include "lib/verify/export/bug_report.hpp"
#include "lib/verify/export/kernel_files.hpp"
#include "lib/verify/export/quoting.hpp"

#include <algorithm>
#include <fmt/core.h>
#include <set>
#include <utility>

namespace cldbg::exported {
namespace {

using known::Attempt;

bool begins_with_one_of(std::string_view command, const std::set<std::string_view>& words) {
  return words.contains(command.substr(0, command.find_first_of(" /")));
}

// What gdb prints for COMMAND if the answer is RIGHT, in which "..." stands for any text.
std::string right_pattern(std::string_view command, std::string_view right) {
  std::string pattern = R"(\r\n(?:\$\d+ = )?)";
  if (begins_with_one_of(command, {"print", "p", "call"}))
    pattern = " = ";
  if (begins_with_one_of(command, {"whatis", "ptype"}))
    pattern = "type = ";
  constexpr std::string_view anything = "...";
  for (auto at = right.find(anything); at != right.npos; at = right.find(anything)) {
    pattern += literal_pattern(right.substr(0, at)) + ".*";
    right.remove_prefix(at + anything.size());
  }
  return pattern + literal_pattern(right);
}

// The explanation names today's code, so it would be false in a test that is merged with the mend.
std::string purpose_of(const known::Cause& cause) {
  if (cause.summary.empty())
    return cause.explanation.empty() ? "Tests for " + cause.id : cause.explanation;
  return fmt::format(
      "Regression test for {}{}: {}.", cause.upstream.empty() ? "a bug" : cause.upstream,
      cause.is_particular_to_opencl.value_or(false) ? " with OpenCL C" : "", cause.summary);
}

class Script {
public:
  explicit Script(const known::Cause& cause) {
    text_ = tcl_comment(purpose_of(cause));
    for (const auto& section : cause.sections)
      text_ += "#\n" + tcl_comment("See " + section + ".");
    text_ += "\n";
  }

  const std::string& text() const { return text_; }
  void add(std::string_view lines) { text_ += lines; }

  void add_setting(const std::string& command) {
    text_ += fmt::format("gdb_test_no_output {}{}\n", tcl_string(command), own_name(command));
  }

  // CALL returns false after it has recorded why.
  void add_required(const std::string& call) {
    text_ += fmt::format("if {{![{}]}} {{\n    return\n}}\n", call);
  }

  void add_attempt(const Attempt& attempt) {
    // For the whole session, "confirm off" would make gdb quit at an internal error.
    const bool may_ask = begins_with_one_of(attempt.command, {"run", "return", "kill", "jump"}) ||
                         attempt.command == "delete";
    const std::string command = (may_ask ? "with confirm off -- " : "") + attempt.command;
    const std::string name = own_name(command);
    if (attempt.right.empty())
      text_ += fmt::format("gdb_test {} \".*\"{}\n", tcl_string(command), name);
    else if (attempt.right == "an error")
      text_ += fmt::format(refusal_test, tcl_string(command), name.empty() ? " \"\"" : name);
    else
      text_ += fmt::format("gdb_test {} {{{}}}{}\n", tcl_string(command),
                           right_pattern(attempt.command, attempt.right), name);
  }

private:
  static constexpr const char* refusal_test = R"(gdb_test_multiple {}{} {{
    -re -wrap "\r\n(?:\\$$decimal|type) = .*" {{
	fail $gdb_test_name
    }}
    -re -wrap "" {{
	pass $gdb_test_name
    }}
}}
)";

  // A test is named after its command, and GDB wants each name once.
  std::string own_name(const std::string& command) {
    const int count = ++uses_[command];
    return count == 1 ? "" : " " + tcl_string(fmt::format("{}, again {}", command, count));
  }

  std::string text_;
  std::map<std::string, int> uses_;
};

bool needs_x86(const Attempt& attempt) {
  return attempt.versions.names("x86_64") && !attempt.versions.names("aarch64");
}

bool needs_avx512(const Attempt& attempt) {
  return attempt.versions.names("avx512");
}

Script script_with_guards(const known::Cause& cause, const std::vector<Attempt>& attempts) {
  Script script(cause);
  if (std::ranges::all_of(attempts, needs_x86))
    script.add("if {![istarget \"x86_64-*-*\"]} {\n    unsupported \"needs x86-64\"\n"
               "    return\n}\n\n");
  if (std::ranges::all_of(attempts, needs_avx512))
    script.add("if {[lindex [remote_exec target \"grep -qw avx512vl /proc/cpuinfo\"] 0] != 0} {\n"
               "    unsupported \"needs AVX-512\"\n    return\n}\n\n");
  return script;
}

Script begin_script(const known::Cause& cause, const std::vector<Attempt>& attempts) {
  Script script = script_with_guards(cause, attempts);
  const bool has_kernel = attempts.back().when != When::without_program;
  if (has_kernel)
    script.add(std::string(kernel_preamble) + "\n");
  script.add("clean_restart\n");
  if (has_kernel)
    script.add_setting("set breakpoint pending on");
  return script;
}

// One session, as a command before the kernel's lines may prepare for one after them.
void add_session_test(Bundle& bundle, const known::Cause& cause, const Reproducer& reproducer) {
  const std::string& name = reproducer.name;
  Script script = begin_script(cause, reproducer.attempts);
  if (reproducer.sets_language)
    script.add_setting("set language opencl");
  bool is_stopped = false;
  for (const Attempt& attempt : reproducer.attempts) {
    if (attempt.when == When::at_stop && !std::exchange(is_stopped, true)) {
      script.add("\n");
      if (reproducer.sets_language)
        script.add_setting("set language auto");
      script.add(fmt::format("set line [gdb_get_line_number {} {}.cl]\n",
                             tcl_string(known::stop_mark), name));
      script.add_required("cl_load");
      script.add_required("cl_runto " + name + ".cl $line");
      script.add("\n");
    }
    script.add_attempt(attempt);
  }
  bundle.add(name + ".exp", script.text());
}

// It needs nothing but GDB's own library, and so can lie in gdb.base.
void add_c_test(Bundle& bundle, const known::Cause& cause, const Reproducer& reproducer) {
  Script script = script_with_guards(cause, reproducer.attempts);
  if (reproducer.source.empty())
    script.add("clean_restart\n\n");
  else
    script.add("standard_testfile\n\nif {[prepare_for_testing \"failed to prepare\" $testfile "
               "$srcfile]} {\n    return\n}\n\n");
  const bool starts_bare = reproducer.attempts.front().when == When::without_program;
  if (starts_bare && !reproducer.source.empty())
    script.add_setting("set breakpoint pending on");
  const std::string line = fmt::format("[gdb_get_line_number {}]", tcl_string(known::stop_mark));
  bool is_stopped = false;
  for (const Attempt& attempt : reproducer.attempts) {
    if (attempt.when == When::at_stop && !std::exchange(is_stopped, true)) {
      if (starts_bare) // "runto" would delete the breakpoints that the first commands have set.
        script.add("gdb_breakpoint " + line + " temporary\ngdb_run_cmd\n" +
                   "gdb_test \"\" \"Temporary breakpoint .*\" \"run to the stop\"\n");
      else
        script.add_required("runto " + line);
      script.add("\n");
    }
    script.add_attempt(attempt);
  }
  bundle.add(reproducer.name + ".exp", script.text());
  bundle.plain_c_tests.insert(reproducer.name + ".exp");
}

void add_launch_test(Bundle& bundle, const std::string& name, const known::Cause& cause,
                     const Attempt& attempt) {
  Script script = begin_script(cause, {attempt});
  for (const auto& setting : split_words(attempt.command))
    script.add_setting("set environment " + setting);
  script.add_required("cl_load");
  script.add("cl_test_exit \"the kernel runs\"\n");
  bundle.add(name + ".exp", script.text());
}

// An audit judges any hit of a line, and whole stacks, by its recording. A script has only "right".
bool can_stand_alone(const Attempt& attempt) {
  if (attempt.audited.subject == "stop")
    return attempt.wrong->matches("no stop");
  return attempt.audited.subject != "backtrace" && attempt.audited.hit > 0;
}

void add_audited_test(Bundle& bundle, const std::string& name, const known::Cause& cause,
                      const Attempt& attempt) {
  const known::AuditedCheck& check = attempt.audited;
  Script script = begin_script(cause, {attempt});
  script.add_setting("set displaced-stepping off");
  script.add_required("cl_load");
  script.add_required(
      fmt::format("cl_runto {}.cl {} {}", name, check.line, std::max<std::size_t>(check.hit, 1)));
  if (check.subject != "stop")
    script.add_attempt(attempt);
  bundle.add(name + ".exp", script.text());
}

void add_kernel_of(Bundle& bundle, const std::string& name, const known::Cause& cause,
                   const Attempt& attempt, const DeviceChoice& device) {
  if (attempt.when == When::without_program)
    return;
  HostRequest host;
  if (attempt.when == When::in_audit) {
    const TemporaryFolder folder;
    write_file(folder.path() / "k.cl", known::indented(attempt.audited.source));
    try {
      host = add_kernel_file(bundle, name, folder.path() / "k.cl", device);
    } catch (const Error& failure) {
      throw attempt.place.error(failure.what());
    }
    host.is_optimised = attempt.audited.is_optimised;
  } else {
    host = add_test_kernel(bundle, name, known::kernel_source({cause.kernel}),
                           cause.kernel.local_size());
  }
  add_host_program(bundle, name, host);
}

// Why the attempts make no test for GDB, or nothing.
std::string obstacle_of(const std::vector<Attempt>& attempts) {
  const Attempt& last = attempts.back();
  if (last.versions.names("lldb") && !last.versions.names("gdb"))
    return "its commands are LLDB's";
  if (std::ranges::all_of(attempts, [](const Attempt& each) { return each.right.empty(); }))
    return "it has no 'right' answer to expect";
  if (last.when == When::in_audit && !can_stand_alone(last))
    return "only an audit can judge it";
  return "";
}

} // namespace

void add_cause(Bundle& bundle, const known::Cause& cause, const Workplace& workplace) {
  if (cause.attempts.empty() && cause.c_attempts.empty())
    throw Error(cause.id + " has no reproducer; give it 'try' and 'right' lines");
  const std::string name = plain_name(cause.id.substr(cause.id.starts_with("gdb/") ? 4 : 0));
  std::vector<Reproducer> reproducers = reproducers_of(cause, name);
  std::vector<Sighting> sightings;
  for (Reproducer& each : reproducers) {
    const Attempt& last = each.attempts.back();
    if (!each.is_plain_c)
      add_kernel_of(bundle, each.name, cause, last, workplace.device);
    else if (!each.source.empty())
      bundle.add(each.source_file(), each.source);
    sightings.push_back(observe(bundle, each, workplace));
    if (const std::string& why = sightings.back().obstacle; !why.empty())
      bundle.notes.push_back(fmt::format("{}: the report has the recorded answers for {}: {}",
                                         cause.id, each.name, why));
    const std::string obstacle = obstacle_of(each.attempts);
    each.has_test = obstacle.empty();
    if (!each.has_test)
      bundle.notes.push_back(
          fmt::format("{}: there is no {}.exp, as {}", cause.id, each.name, obstacle));
    else if (each.is_plain_c)
      add_c_test(bundle, cause, each);
    else if (last.when == When::in_audit)
      add_audited_test(bundle, each.name, cause, last);
    else if (last.when == When::at_launch)
      add_launch_test(bundle, each.name, cause, last);
    else
      add_session_test(bundle, cause, each);
  }
  bundle.add(name + ".txt", format_bug_report(cause, reproducers, sightings));
}

} // namespace cldbg::exported
