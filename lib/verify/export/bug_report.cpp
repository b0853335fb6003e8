#include "lib/verify/export/bug_report.hpp"

#include "lib/base/support/text.hpp"
#include "lib/harness/known/page.hpp"

#include <algorithm>
#include <fmt/ranges.h>
#include <utility>

namespace cldbg::exported {
namespace {

using known::Attempt;

constexpr std::size_t report_width = 76;

// "gdb 11.." is "gdb 11 and later".
std::string range_in_words(std::string_view choice) {
  const auto dots = choice.find("..");
  if (dots == choice.npos)
    return std::string(choice) + (choice == "gdb" ? " (no version is known to be right)" : "");
  const auto before = choice.substr(0, dots), after = choice.substr(dots + 2);
  if (after.empty())
    return fmt::format("{} and later", before);
  return fmt::format("{}{} {}", before, before.ends_with(' ') ? "up to" : " to", after);
}

std::string versions_in_words(const known::VersionCondition& versions) {
  std::vector<std::string> conditions;
  for (const auto condition : split(versions.text(), ';')) {
    std::vector<std::string> choices;
    for (const auto choice : split(condition, ','))
      choices.push_back(range_in_words(trim(choice)));
    conditions.push_back(fmt::format("{}", fmt::join(choices, " or ")));
  }
  return fmt::format("{}", fmt::join(conditions, ", with "));
}

std::string as_block(std::string_view lines, std::string_view lead = "") {
  std::string block;
  for (const auto line : split(lines.substr(0, lines.find_last_not_of('\n') + 1), '\n'))
    block += fmt::format("    {}{}\n", lead, line);
  return block;
}

class Steps {
public:
  Steps(const known::Cause& cause, const Reproducer& reproducer)
      : name_(reproducer.name), attempts_(reproducer.attempts),
        debugger_(attempts_.back().versions.names("lldb") ? "lldb" : "gdb") {
    const Attempt& last = attempts_.back();
    if (last.when == Attempt::When::in_audit)
      source_ = known::indented(last.audited.source);
    else if (last.when != Attempt::When::without_program)
      source_ = known::kernel_source({cause.kernel});
  }

  std::string format() {
    if (!source_.empty())
      text_ = fmt::format("{0}.cl is this kernel. Its host program is {0}.c, with cl-host.h.\n\n"
                          "{1}\n    $ cc -g {0}.c -lOpenCL -o {0}\n",
                          name_, as_block(source_));
    if (attempts_[0].when == Attempt::When::at_launch) {
      text_ += fmt::format("    $ {}\n", trim(attempts_[0].command + " ./" + name_));
      add_answers(attempts_[0]);
    } else {
      add_session();
    }
    return text_;
  }

private:
  void say(const std::string& commands) { text_ += as_block(commands, "(" + debugger_ + ") "); }

  void add_session() {
    const bool starts_bare = attempts_[0].when == Attempt::When::without_program;
    text_ += fmt::format("    $ {}{}\n", debugger_, starts_bare ? "" : " ./" + name_);
    if (!source_.empty() && debugger_ == "gdb")
      say("set breakpoint pending on");
    if (starts_bare)
      say("set language opencl");
    bool is_stopped = false;
    for (const Attempt& attempt : attempts_) {
      if (attempt.when == Attempt::When::at_stop && !std::exchange(is_stopped, true)) {
        if (starts_bare)
          say("set language auto\nfile " + name_);
        say(fmt::format("tbreak {}.cl:{}\nrun", name_, stop_line()));
      }
      say(attempt.when == Attempt::When::in_audit ? audited_commands(attempt) : attempt.command);
      add_answers(attempt);
    }
  }

  // These call every kernel k.cl.
  std::string audited_commands(const Attempt& attempt) const {
    std::string commands = attempt.audited.commands();
    return commands.replace(commands.find("k.cl"), 1, name_);
  }

  std::size_t stop_line() const {
    const std::string before = source_.substr(0, source_.find(known::stop_mark));
    return 1 + std::ranges::count(before, '\n');
  }

  void add_answers(const Attempt& attempt) {
    if (!attempt.right.empty())
      text_ += "      Expected: " + attempt.right + "\n";
    if (attempt.wrong)
      text_ += "      Seen:     " + attempt.wrong_in_words() + "\n";
    const auto has_others = [&](const Attempt& other) {
      return other.versions.text() != attempt.versions.text();
    };
    if (attempt.wrong && std::ranges::any_of(attempts_, has_others))
      text_ += "      In:       " + versions_in_words(attempt.versions) + "\n";
  }

  const std::string& name_;
  const std::vector<Attempt>& attempts_;
  const std::string debugger_;
  std::string source_, text_;
};

} // namespace

std::string format_bug_report(const known::Cause& cause,
                              const std::vector<Reproducer>& reproducers) {
  std::string text = fmt::format("Summary: OpenCL C: {}{}\n", cause.id,
                                 cause.kind.empty() ? "" : " (" + cause.kind + ")");
  if (!cause.explanation.empty())
    text += "\n" + known::wrapped(cause.explanation, report_width);

  std::vector<std::string> versions;
  for (const Attempt& attempt : cause.attempts)
    if (const auto words = versions_in_words(attempt.versions);
        std::ranges::count(versions, words) == 0)
      versions.push_back(words);
  text += fmt::format("\nVersions:\n\n    {}\n", fmt::join(versions, "\n    "));

  for (const Reproducer& reproducer : reproducers) {
    text += "\nTo reproduce:\n\n" + Steps(cause, reproducer).format();
    if (reproducer.has_test)
      text += fmt::format("\n{}.exp checks this in GDB's testsuite.\n", reproducer.name);
  }
  if (text.find("...") != text.npos)
    text += "In an answer, \"...\" stands for any text.\n";
  if (!cause.sections.empty())
    text += fmt::format("\nSpecification:\n\n    {}\n", fmt::join(cause.sections, "\n    "));
  return text;
}

} // namespace cldbg::exported
