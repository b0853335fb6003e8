#include "lib/verify/audit/signatures.hpp"

#include "lib/base/support/text.hpp"
#include "lib/verify/audit/circumstances.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace cldbg::audit {

Signatures::Signatures(known::Failures failures) : failures_(std::move(failures)) {
  for (const known::Rule& signature : failures_.signatures) {
    auto& conditions = conditions_.emplace_back();
    for (const std::string_view condition : split(signature.text, ';')) {
      Choices& choices = conditions.emplace_back();
      for (const std::string_view choice : split(condition, ',')) {
        const std::string& word = choices.emplace_back(trim(choice));
        if (!find_circumstance(word) && std::ranges::count(fault_names, word) == 0)
          throw signature.place.error(fmt::format(
              "'{}' is no kind of finding and no circumstance; docs/audit.md lists them", word));
      }
    }
  }
}

std::string Signatures::cause_of(const Accounts& accounts, const Check& check,
                                 const known::Subject& subject) const {
  const Versions& versions = accounts.replies.versions;
  known::Programs programs = subject.board;
  programs.insert(programs.end(), {versions.debugger, versions.runtime});
  const auto is_true = [&](const std::string& word) {
    if (const Circumstance circumstance = find_circumstance(word))
      return circumstance(accounts, check);
    return word == fault_name(check.fault) ||
           std::ranges::count(check.other_faults, word, fault_name) > 0;
  };
  const auto holds = [&](const Choices& choices) { return std::ranges::any_of(choices, is_true); };
  for (std::size_t at = 0; at < conditions_.size(); ++at) {
    const known::Rule& signature = failures_.signatures[at];
    if (signature.owner == check.owner &&
        signature.versions.value_or(known::VersionCondition()).holds(programs) &&
        std::ranges::all_of(conditions_[at], holds) &&
        !failures_.is_fixed(signature.cause, subject, programs))
      return signature.cause;
  }
  return "";
}

std::vector<std::string> Signatures::unusable_lines() const {
  std::vector<std::string> notes;
  const auto note = [&, own = known::own_file()](const known::Place& place, const char* command) {
    if (place.file != own)
      notes.push_back(fmt::format("{}: only 'cldbg {}' uses this line; an audit accepts a single "
                                  "finding through --baseline",
                                  place.text(), command));
  };
  for (const known::Entry& entry : failures_.entries)
    note(entry.place(), "test");
  for (const known::Rule& rule : failures_.rules)
    note(rule.place, "crosscheck");
  return notes;
}

} // namespace cldbg::audit
