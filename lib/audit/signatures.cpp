#include "lib/audit/signatures.hpp"

#include "lib/support/text.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace cldbg::audit {
namespace {

bool is_in_space(const Accounts& accounts, const Check& check, AddressSpace space) {
  return check.variable != recording::none &&
         accounts.recording.program.regions[check.variable].space == space;
}

bool is_struct_parameter(const Accounts& accounts, const Check& check) {
  return check.variable != recording::none &&
         accounts.recording.program.regions[check.variable].role ==
             recording::Region::Role::parameter &&
         (accounts.type_of(check.variable).kind == SourceType::Kind::structure ||
          accounts.type_of(check.variable).kind == SourceType::Kind::union_type);
}

bool is_on_barrier(const Accounts& accounts, const Check& check) {
  const auto& moments = accounts.lines[check.line].moments;
  if (moments.empty())
    return false;
  const auto& events = accounts.recording.histories[moments[0].work_item].events;
  return moments[0].position < events.size() &&
         events[moments[0].position].kind == recording::Event::Kind::barrier;
}

// What a signature may name besides the kind of a finding.
using Circumstance = bool (*)(const Accounts&, const Check&);
const std::map<std::string_view, Circumstance> circumstances = {
    {"optimised", [](const Accounts& accounts, const Check&) { return accounts.is_optimised; }},
    {"unoptimised", [](const Accounts& accounts, const Check&) { return !accounts.is_optimised; }},
    {"renamed", [](const Accounts&, const Check& check) { return check.is_renamed; }},
    {"invalid-location", [](const Accounts&, const Check& check) { return check.is_invalid; }},
    {"struct-parameter", is_struct_parameter},
    {"private",
     [](const Accounts& accounts, const Check& check) {
       return is_in_space(accounts, check, AddressSpace::private_memory);
     }},
    {"local", [](const Accounts& accounts,
                 const Check& check) { return is_in_space(accounts, check, AddressSpace::local); }},
    {"constant",
     [](const Accounts& accounts, const Check& check) {
       return is_in_space(accounts, check, AddressSpace::constant);
     }},
    {"barrier", is_on_barrier},
    {"after-barrier", [](const Accounts&, const Check& check) {
       return !check.moments.empty() && check.moments[0].barriers > 0;
     }}};

} // namespace

Signatures::Signatures(known::Failures failures) : failures_(std::move(failures)) {
  for (const known::Rule& signature : failures_.signatures) {
    auto& conditions = conditions_.emplace_back();
    for (const std::string_view condition : split(signature.text, ';')) {
      Choices& choices = conditions.emplace_back();
      for (const std::string_view choice : split(condition, ',')) {
        const std::string& word = choices.emplace_back(trim(choice));
        if (!circumstances.contains(word) && std::ranges::count(fault_names, word) == 0)
          throw signature.place.error(fmt::format(
              "'{}' is no kind of finding and no circumstance; docs/audit.md lists them", word));
      }
    }
  }
}

std::string Signatures::cause_of(const Accounts& accounts, const Check& check,
                                 const known::Subject& subject) const {
  const Versions& versions = accounts.replies.versions;
  const known::Programs programs = {versions.debugger, versions.runtime};
  const auto is_true = [&](const std::string& word) {
    if (const auto circumstance = circumstances.find(word); circumstance != circumstances.end())
      return circumstance->second(accounts, check);
    return word == fault_name(check.fault) ||
           std::ranges::count(check.other_faults, word, fault_name) > 0;
  };
  const auto holds = [&](const Choices& choices) { return std::ranges::any_of(choices, is_true); };
  for (std::size_t at = 0; at < conditions_.size(); ++at) {
    const known::Rule& signature = failures_.signatures[at];
    if (signature.owner == check.owner && std::ranges::all_of(conditions_[at], holds) &&
        signature.versions.value_or(known::VersionCondition()).holds(programs) &&
        !failures_.is_fixed(signature.cause, subject, programs))
      return signature.cause;
  }
  return "";
}

} // namespace cldbg::audit
