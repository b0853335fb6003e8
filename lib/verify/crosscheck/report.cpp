#include "lib/verify/crosscheck/report.hpp"

#include "lib/base/support/error.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace cldbg::crosscheck {
namespace {

std::string section_of(const Finding& finding, const Outcome& outcome) {
  const Fault& fault = finding.example.fault;
  const std::string& seen = finding.example.observation[fault.aspect];
  const std::string age = finding.is_known() ? "Known" : "New";
  if (fault.witness == Witness::debug_information)
    return age + " faults of the runtime's debug information";
  if (fault.witness != Witness::debugger)
    return age + (outcome.second_runtime.empty() ? " faults of the runtime"
                                                 : " disagreements between runtimes");
  if (is_crash(seen))
    return age + " crashes";
  return age + (is_refusal(seen) ? " refusals" : " wrong answers");
}

std::string witness_name(Witness witness, const Outcome& outcome) {
  return witness == Witness::device          ? outcome.runtime
         : witness == Witness::second_device ? outcome.second_runtime
                                             : outcome.debugger;
}

// "1 (int)", with the size too if that is in dispute.
std::string answer_text(const Expression& expression, const Observation& seen, bool with_size) {
  const auto answer = [&](Aspect aspect) {
    return seen[aspect].empty() ? right_answer(expression, aspect) : seen[aspect];
  };
  if (is_refusal(seen[Aspect::value]) || !expression.has_fixed_type)
    return answer(Aspect::value);
  return fmt::format("{} ({}{})", answer(Aspect::value), answer(Aspect::type),
                     with_size ? ", size " + answer(Aspect::size) : "");
}

std::string both_answers(const Expression& expression, const Observation& seen,
                         const std::string& authority, const std::string& witness,
                         const std::string& indent) {
  const bool with_size = !seen[Aspect::size].empty() && !is_refusal(seen[Aspect::value]);
  const auto width = std::max(authority.size(), witness.size()) + 1;
  return fmt::format("{0}{2:<{1}} {3}\n{0}{4:<{1}} {5}\n", indent, width, authority + ":",
                     answer_text(expression, {}, with_size), witness + ":",
                     seen.counts ? answer_text(expression, seen, with_size)
                                 : "misreads a variable");
}

std::string plural(std::size_t count, const std::string& noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string format_finding(const Finding& finding, const Outcome& outcome) {
  const Mismatch& example = finding.example;
  auto text = fmt::format("\n  {}: {}, {}\n",
                          finding.is_known() ? example.fault.cause : example.operation(),
                          symptom_of(example), plural(finding.count, "time"));
  text += describe(example, outcome, "    ");
  if (!finding.file.empty())
    text += fmt::format("    {}{}\n", finding.file.string(),
                        finding.is_reproduced ? "" : " (this file alone does not show it)");
  return text;
}

} // namespace

std::string symptom_of(const Mismatch& mismatch) {
  const std::string& seen = mismatch.observation[mismatch.fault.aspect];
  return is_crash(seen)     ? "crash"
         : is_refusal(seen) ? "refusal"
                            : "wrong " + aspect_name(mismatch.fault.aspect);
}

std::string describe(const Mismatch& mismatch, const Outcome& outcome, const std::string& indent) {
  const Expression& expression = *mismatch.expression;
  std::string text = indent + expression.text + "\n";
  for (const auto& variable : variables_of(mismatch.expression))
    if (variable->object.shape == Shape::number && expression.form != Form::variable)
      text += fmt::format("{}  where {} is {}\n", indent, variable->name(),
                          to_text(variable->object.value));
  const Witness witness = mismatch.fault.witness;
  const bool is_device = witness == Witness::device || witness == Witness::second_device;
  const bool first_is_authority =
      witness == Witness::second_device && expression.form == Form::opaque;
  return text + both_answers(expression, mismatch.observation,
                             is_device && !first_is_authority ? "specified" : outcome.runtime,
                             witness_name(witness, outcome), indent);
}

std::string format_report(const Outcome& outcome) {
  std::string text;
  for (const auto& [expression, observation] : outcome.own_expressions)
    text += expression->text + "\n" +
            both_answers(*expression, observation, outcome.runtime, outcome.debugger, "  ") + "\n";

  // New before known, and then in the order of the titles.
  std::map<std::pair<bool, std::string>, std::string> sections;
  for (const Finding& finding : outcome.findings)
    sections[{finding.is_known(), section_of(finding, outcome)}] +=
        format_finding(finding, outcome);
  for (const auto& [key, findings] : sections)
    text += key.second + "\n" + findings + "\n";

  const auto& [right, wrong, refused, unchecked] = outcome.tally;
  const auto known = std::ranges::count_if(outcome.findings, &Finding::is_known);
  text +=
      fmt::format("{} on {}: {}, {} right, {} wrong, {} refused{}\n",
                  outcome.debugger.empty() ? "The debugger" : outcome.debugger, outcome.runtime,
                  plural(outcome.tally.total(), "expression"), right, wrong, refused,
                  unchecked ? fmt::format(", {} left out for a runtime's fault", unchecked) : "");
  return text + fmt::format("{}: {} new, {} known{}\n", plural(outcome.findings.size(), "finding"),
                            outcome.findings.size() - known, known,
                            outcome.failure ? " (incomplete)" : "");
}

int exit_status(const Outcome& outcome, bool strict) {
  if (outcome.failure)
    return outcome.failure->status();
  if (std::ranges::any_of(outcome.findings,
                          [&](const auto& one) { return strict || !one.is_known(); }))
    return exit_failed;
  return outcome.tally.total() > outcome.tally.unchecked ? exit_ok : exit_cannot_run;
}

} // namespace cldbg::crosscheck
