#include "lib/verify/audit/variable_checks.hpp"

#include "lib/observe/recording/value_text.hpp"
#include "lib/verify/audit/doubt.hpp"
#include "lib/verify/audit/origin.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace cldbg::audit {
namespace {

using AnswerKind = ask::Answer::Kind;

void set_fault(Check& check, Truth truth, Fault fault) {
  check.truth = truth;
  check.fault = fault;
}

// The recording has a value, and the answer is not a whole value of the variable's type.
void judge_refusal(const Accounts& accounts, Check& check) {
  const ask::Answer& answer = answer_of(accounts, check);
  if (answer.kind == AnswerKind::outside)
    return set_fault(check, Truth::wrong, Fault::unrelated_global);
  if (answer.kind == AnswerKind::missing)
    return set_fault(check, Truth::missing, Fault::no_symbol);
  if (answer.kind == AnswerKind::error || answer.text.find("<error") != std::string::npos)
    return set_fault(check, Truth::missing, Fault::unreadable);
  const ShownValue value = accounts.read(answer, check.variable);
  if (answer.kind == AnswerKind::optimised_out || value.has_scalars())
    return set_fault(check, Truth::missing, Fault::optimised_out);
  if (value.form == ShownValue::Form::not_understood)
    check.doubt = "cldbg cannot read the debugger's answer.";
  set_fault(check, Truth::wrong, Fault::other_type);
}

Check check_at_visit(const Accounts& accounts, Check check, const MatchedVisit& match,
                     Agreement agreement) {
  const Line& line = accounts.lines[check.line];
  check.visit = match.visit;
  check.is_ordered = match.is_ordered;
  check.moments = {line.moments[match.likely.front()]};
  if (agreement == Agreement::same)
    check.truth = Truth::right;
  if (agreement == Agreement::same && is_shown_as_array(accounts, check))
    set_fault(check, Truth::grouped, Fault::group_array);
  if (agreement == Agreement::unsure &&
      accounts.type_of(check.variable).kind == SourceType::Kind::pointer)
    check.doubt = "Nothing proves that it holds this address here.";
  if (agreement == Agreement::missing)
    judge_refusal(accounts, check);
  if (disagrees(agreement)) {
    set_fault(check, Truth::wrong, Fault::never_occurred);
    check.doubt = agreement == Agreement::near
                      ? "Recording has rounded the outputs otherwise, by about as much."
                      : doubt_at(accounts.recording, check.moments[0]);
  }
  for (std::size_t at = 0; check.is_finding() && at < match.possible.size(); ++at)
    check.moments.push_back(line.moments[match.possible[at]]);
  return check;
}

std::string_view why_not_compared(const Accounts& accounts, std::size_t line, std::size_t place) {
  if (!accounts.lines[line].variables[place].value_question)
    return "It is larger than 16 KiB.";
  if (std::ranges::count(accounts.replies.visits, line, &ask::Visit::stop) > 0)
    return "The line shares its address with another, and the debugger stops as that one.";
  if (accounts.replies.failure)
    return "The debugger's run broke off.";
  const std::string_view doubt = doubt_at(accounts.recording, accounts.lines[line].moments.front());
  return doubt.empty() ? "The statement's code starts on a later one of its lines." : doubt;
}

std::vector<Check> check_variable(const Accounts& accounts, std::size_t line, std::size_t place,
                                  const std::vector<MatchedVisit>& matches) {
  Check blank{Check::Subject::variable, line, accounts.lines[line].variables[place].region};
  blank.moments = {accounts.lines[line].moments.front()};
  if (takes_no_stop(accounts, line))
    set_fault(blank, Truth::missing, Fault::no_stop);
  std::vector<Check> checks;
  checks.reserve(matches.size());
  for (const MatchedVisit& match : matches)
    if (accounts.lines[line].variables[place].value_question)
      checks.push_back(check_at_visit(accounts, blank, match, match.agreements[place]));
  if (!checks.empty())
    return checks;
  if (!blank.is_finding())
    blank.doubt = why_not_compared(accounts, line, place);
  return {blank};
}

// Rounding may touch any floating value that the kernel computes.
bool is_beyond_doubt(const Accounts& accounts, const Check& check) {
  return !check.doubt.empty() && check.fault == Fault::never_occurred &&
         check.doubt == doubt_at(accounts.recording, check.moments[0]) &&
         is_fixed_by_launch(accounts.recording, check.variable);
}

std::string shown_text(const Accounts& accounts, const Check& check) {
  constexpr std::size_t longest = 300;
  const ask::Answer& answer = answer_of(accounts, check);
  if (accounts.type_of(check.variable).kind == SourceType::Kind::pointer)
    if (const ShownValue value = accounts.read(answer, check.variable);
        answer.kind == AnswerKind::value && value.form == ShownValue::Form::scalars &&
        value.scalars[0].state == ShownScalar::State::number)
      return fmt::format("{:#x}", value.scalars[0].bits);
  const std::string text = describe(answer);
  return text.size() > longest ? text.substr(0, longest) + "..." : text;
}

void add_texts(const Accounts& accounts, std::vector<Check>& checks) {
  std::vector<Moment> moments(checks.size());
  std::ranges::transform(checks, moments.begin(), [](auto& check) { return check.moments[0]; });
  visit_moments(accounts.recording, moments, [&](std::size_t at, const Playback& playback) {
    Check& check = checks[at];
    check.recorded = recording::format_variable(playback, check.variable);
    if (check.visit != nullptr)
      check.shown = shown_text(accounts, check);
  });
}

} // namespace

std::vector<Check> check_variables(const Accounts& accounts,
                                   const std::vector<MatchedLine>& matches) {
  std::vector<Check> checks;
  for (std::size_t line = 0; line < accounts.lines.size(); ++line)
    for (std::size_t place = 0; place < accounts.lines[line].variables.size(); ++place)
      std::ranges::move(check_variable(accounts, line, place, matches[line].visits),
                        std::back_inserter(checks));
  find_origins(accounts, checks);
  for (Check& check : checks)
    if (is_beyond_doubt(accounts, check))
      check.doubt = {};
  add_texts(accounts, checks);
  return checks;
}

const ask::Answer& answer_of(const Accounts& accounts, const Check& check) {
  const auto& variables = accounts.lines[check.line].variables;
  const auto variable = std::ranges::find(variables, check.variable, &LineVariable::region);
  return check.visit->answers.at(variable->value_question.value_or(SIZE_MAX));
}

bool is_shown_as_array(const Accounts& accounts, const Check& check) {
  return check.subject == Check::Subject::variable && check.visit != nullptr &&
         answer_of(accounts, check).kind == AnswerKind::value &&
         accounts.read(answer_of(accounts, check), check.variable).form ==
             ShownValue::Form::group_array;
}

bool shows_unwritten(const Accounts& accounts, const Check& check) {
  if (check.subject != Check::Subject::variable || check.truth != Truth::wrong)
    return false;
  constexpr std::uint64_t pattern = UINT64_MAX / 0xff * ask::unwritten_byte;
  const ShownValue value = accounts.read(answer_of(accounts, check), check.variable);
  return std::ranges::any_of(
      value.scalars_of(check.moments[0].work_item, accounts.recording.histories.size()),
      [](const ShownScalar& scalar) {
        return scalar.bits == pattern >> (64 - 8 * size_of(scalar.scalar));
      });
}

bool takes_no_stop(const Accounts& accounts, std::size_t line) {
  const recording::Site& site = accounts.site(line);
  if (accounts.replies.failure || accounts.lines[line].moments.empty() ||
      std::ranges::count(accounts.replies.visits, line, &ask::Visit::stop) > 0 ||
      !doubt_at(accounts.recording, accounts.lines[line].moments.front()).empty())
    return false;
  for (std::size_t number = site.place.line + 1; number <= site.last_line; ++number)
    if (!accounts.starts_of(site.place.file, number).empty())
      return false;
  return true;
}

} // namespace cldbg::audit
