#include "lib/verify/export/bug_report.hpp"

#include "lib/base/support/text.hpp"
#include "lib/harness/known/page.hpp"

#include <algorithm>
#include <fmt/ranges.h>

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
    block += line.empty() ? "\n" : fmt::format("    {}{}\n", lead, line);
  return block;
}

// Empty if PARAGRAPH is.
std::string titled(std::string_view title, std::string_view paragraph) {
  if (paragraph.empty())
    return "";
  return fmt::format("\n{}:\n\n{}", title, as_block(known::wrapped(paragraph, report_width - 4)));
}

std::string program_in_words(const Reproducer& reproducer) {
  if (reproducer.source.empty())
    return "";
  const char* heading =
      reproducer.is_plain_c
          ? "{0}.c is this program.\n\n"
          : "{0}.cl is this kernel. Its host program is {0}.c, with cl-host.h.\n\n";
  return fmt::format(fmt::runtime(heading), reproducer.name) + as_block(reproducer.source) +
         fmt::format("\n    $ {}\n", fmt::join(reproducer.build_words(), " "));
}

// OUTPUT is what the debugger printed, or empty if the bug was not seen.
std::string answers_in_words(const Reproducer& reproducer, const Attempt& attempt,
                             std::string_view output) {
  std::string text;
  if (!attempt.right.empty())
    text += "      Expected: " + attempt.right + "\n";
  if (!attempt.wrong)
    return text;
  const std::string seen = output.empty() ? attempt.wrong_in_words() : std::string(output);
  constexpr std::string_view lead = "      Seen:     ";
  text += as_block(seen, std::string(lead.size() - 4, ' ')).replace(0, lead.size(), lead);
  const auto has_others = [&](const Attempt& other) {
    return other.versions.text() != attempt.versions.text();
  };
  if (std::ranges::any_of(reproducer.attempts, has_others))
    text += "      Wrong in: " + versions_in_words(attempt.versions) + "\n";
  return text;
}

std::string steps_in_words(const Reproducer& reproducer, const Sighting& sighting) {
  std::string text = program_in_words(reproducer);
  if (const Attempt& first = reproducer.attempts[0]; first.when == Attempt::When::at_launch)
    return text + fmt::format("    $ {}\n", trim(first.command + " ./" + reproducer.name)) +
           answers_in_words(reproducer, first, "");
  text += fmt::format("    $ {}\n", reproducer.debugger());
  for (std::size_t at = 0; const auto& [command, attempt] : steps_of(reproducer)) {
    text += as_block(command, "(" + reproducer.debugger() + ") ");
    if (attempt)
      text += answers_in_words(reproducer, *attempt,
                               sighting.obstacle.empty() ? sighting.outputs[at] : "");
    ++at;
  }
  return text;
}

std::string origin_in_words(const Sighting& sighting) {
  if (!sighting.obstacle.empty())
    return "\nThe seen answers are from an earlier record, and not from a run for this report.\n";
  return fmt::format("\nSeen with:\n\n    {}\n", fmt::join(sighting.programs, "\n    "));
}

} // namespace

std::string format_bug_report(const known::Cause& cause, const std::vector<Reproducer>& reproducers,
                              const std::vector<Sighting>& sightings) {
  const bool names_opencl = cause.is_particular_to_opencl.value_or(!reproducers[0].is_plain_c);
  std::string text = fmt::format("Summary: {}{}\n", names_opencl ? "OpenCL C: " : "",
                                 cause.summary.empty() ? cause.id : cause.summary);
  if (!cause.kind.empty())
    text += fmt::format("Kind: {}\n", cause.kind);
  if (!cause.upstream.empty())
    text += fmt::format("Reported as: {}\n", cause.upstream);
  if (!cause.explanation.empty())
    text += "\n" + known::wrapped(cause.explanation, report_width);

  std::vector<std::string> versions;
  for (const Reproducer& reproducer : reproducers)
    for (const Attempt& attempt : reproducer.attempts)
      if (const auto words = versions_in_words(attempt.versions);
          std::ranges::count(versions, words) == 0)
        versions.push_back(words);
  text += fmt::format("\nVersions:\n\n    {}\n", fmt::join(versions, "\n    "));

  for (std::size_t at = 0; at < reproducers.size(); ++at) {
    text += "\nTo reproduce:\n\n" + steps_in_words(reproducers[at], sightings[at]) +
            origin_in_words(sightings[at]);
    if (reproducers[at].has_test)
      text += fmt::format("\n{}.exp checks this in GDB's testsuite.\n", reproducers[at].name);
  }
  if (text.find("...") != text.npos)
    text += "In an answer, \"...\" stands for any text.\n";
  text += titled("A mend that was tried", cause.mend);
  text += titled("Existing tests that a mend would change", cause.changes);
  if (!cause.sections.empty())
    text += fmt::format("\nSpecification:\n\n    {}\n", fmt::join(cause.sections, "\n    "));
  return text;
}

} // namespace cldbg::exported
