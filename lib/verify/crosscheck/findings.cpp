#include "lib/verify/crosscheck/findings.hpp"

#include "lib/verify/crosscheck/shrink.hpp"

#include <algorithm>
#include <fmt/core.h>
#include <set>

namespace cldbg::crosscheck {
namespace {

constexpr int max_polishing_rounds = 3;

// A message without what varies with the expression: digits, a selector, and all from the first
// thing that it quotes.
std::string gist(const Expression& expression, const std::string& refusal) {
  std::string words = refusal.substr(0, refusal.find_first_of("\"`'\\"));
  if (expression.form == Form::member)
    words = words.substr(0, words.rfind(" " + expression.word.substr(1) + ">"));
  std::erase_if(words, [](char letter) { return letter >= '0' && letter <= '9'; });
  return words;
}

// Whether the words of a refusal could come from any part of a debugger.
bool is_vague(const std::string& refusal) {
  return !refusal.starts_with("<error:") || is_crash(refusal) ||
         refusal.find("syntax") != std::string::npos;
}

std::string kind_of(const Expression& node) {
  const Type type = node.type();
  return !node.is_number()  ? "pointer"
         : type.is_vector() ? "vector"
         : type.is_bool()   ? "bool"
         : type.is_float()  ? "float"
                            : "integer";
}

// Mismatches of an unknown cause are taken to share it if they are refused in the same words, or
// are wrong in the same way in the same kind of operation.
std::string group_of(const Mismatch& mismatch) {
  const Fault& fault = mismatch.fault;
  const Expression& root = *mismatch.expression;
  if (!fault.cause.empty())
    return fault.cause;
  auto key = fmt::format("{} {} {}", static_cast<int>(fault.witness), aspect_name(fault.aspect),
                         fault.refusal);
  if (fault.witness == Witness::debug_information)
    return key;
  if (root.form == Form::opaque)
    return key + root.text;
  if (!fault.refusal.empty() && !is_vague(fault.refusal))
    return key;
  key += " " + mismatch.operation();
  if (mismatch.operation() == "builtin") // Each function has code of its own.
    return key + " " + root.word;
  if (!fault.refusal.empty() || fault.aspect != Aspect::value || root.operands.empty())
    return key;
  if (root.form == Form::cast)
    return key + " " + kind_of(*root.operands[0]) + " " + kind_of(root);
  const bool on_vectors = root.form == Form::vector_literal || root.operands[0]->type().is_vector();
  return key + (on_vectors ? " vector" : " scalar");
}

} // namespace

std::string Mismatch::operation() const {
  // A pointer is asked about through "!", and an array or a record through "!&".
  const Expression* subject = expression.get();
  for (const char* wrapper : {"!", "&"})
    if (subject->word == wrapper && subject->form == Form::unary &&
        !subject->operands[0]->is_number() && !subject->operands[0]->variable)
      subject = subject->operands[0].get();
  return subject->family();
}

Findings::Findings(const Variables& variables, const KnownFaults& known, Versions versions)
    : variables_(variables), known_(known), versions_(std::move(versions)) {}

std::vector<Mismatch> Findings::judge(const ExpressionPtr& expression,
                                      const Observation& observation, Witness witness) const {
  std::vector<Mismatch> mismatches;
  const Owner owner = witness == Witness::debugger ? Owner::debugger : Owner::runtime;
  for (const Aspect aspect : aspects) {
    const std::string& seen = observation[aspect];
    // A wrong size follows from a wrong type.
    if (seen.empty() || (aspect == Aspect::size && !observation[Aspect::type].empty()))
      continue;
    const Fault fault{witness, aspect, is_refusal(seen) ? gist(*expression, seen) : "",
                      known_.cause_of(expression, aspect, seen, owner, versions_(witness))};
    const auto has_cause = [&](const Mismatch& other) { return other.fault.cause == fault.cause; };
    if (const auto same = std::ranges::find_if(mismatches, has_cause); same == mismatches.end())
      mismatches.push_back({expression, observation, fault});
    else if (aspect == Aspect::type && fault.refusal.empty())
      same->fault = fault; // The wrong type is the likelier root of the two.
    if (is_refusal(seen))
      break;
  }
  return mismatches;
}

void Findings::add(const Mismatch& mismatch, std::size_t count) {
  Finding& finding = groups_[group_of(mismatch)];
  const auto rank = [&](const Mismatch& each) {
    return std::pair(cost_of(each.expression, variables_), each.expression->text);
  };
  if (finding.count == 0 || rank(mismatch) < rank(finding.example))
    finding.example = mismatch;
  finding.count += count;
}

std::optional<Mismatch> Findings::first_like(const Mismatch& example, const Expressions& candidates,
                                             std::span<const Observation> observations) const {
  for (std::size_t at = 0; at < candidates.size(); ++at)
    for (const Mismatch& mismatch : judge(candidates[at], observations[at], example.fault.witness))
      if (mismatch.fault == example.fault)
        return mismatch;
  return std::nullopt;
}

void Findings::polish(Witness witness, const Observer& observe) {
  std::set<std::string> tried;
  for (int round = 0; round < max_polishing_rounds; ++round) {
    std::map<std::string, Expressions> candidates;
    Expressions asked;
    for (const auto& [group, finding] : groups_) {
      const auto& example = finding.example.expression;
      if (finding.example.fault.witness != witness || !tried.insert(group + example->text).second)
        continue;
      candidates[group] = plainer_in_any_way(example, variables_);
      asked.insert(asked.end(), candidates[group].begin(), candidates[group].end());
    }
    const auto observations = observe(asked);

    std::span rest(observations);
    std::vector<Finding> changed;
    for (const auto& [group, own] : candidates) {
      if (const auto plainer = first_like(groups_[group].example, own, rest)) {
        changed.push_back({*plainer, groups_[group].count});
        groups_.erase(group);
      }
      rest = rest.subspan(own.size());
    }
    // A fault that was met in a vector and shows in a scalar too joins that group.
    for (const Finding& finding : changed)
      add(finding.example, finding.count);
  }
}

std::vector<Finding> Findings::sorted() const {
  std::vector<Finding> findings;
  for (const auto& [group, finding] : groups_) {
    findings.push_back(finding);
    auto& expression = findings.back().example.expression;
    expression = with_short_names(expression, variables_);
  }
  std::ranges::stable_sort(findings, {}, &Finding::is_known);
  return findings;
}

} // namespace cldbg::crosscheck
