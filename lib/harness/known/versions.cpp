#include "lib/harness/known/versions.hpp"

#include "lib/base/support/error.hpp"
#include "lib/base/support/text.hpp"
#include "lib/harness/known/words.hpp"
#include "lib/host/cldbg_host.h"
#include "lib/opencl/toolchains/debuggers.hpp"

#include <algorithm>
#include <cstdlib>
#include <fmt/ranges.h>
#include <set>
#include <span>
#include <sys/utsname.h>

namespace cldbg::known {
namespace {

using Numbers = std::vector<unsigned long long>;

constexpr std::string_view digits = "0123456789";

std::span<const cldbg_profile> runtime_profiles() {
  std::size_t count = 0;
  const cldbg_profile* profiles = cldbg_profiles(&count);
  return {profiles, count};
}

std::string machine() {
  utsname host{};
  uname(&host);
  return host.machine;
}

bool has_avx512() {
#ifdef __x86_64__
  return __builtin_cpu_supports("avx512vl");
#else
  return false;
#endif
}

std::set<std::string, std::less<>> list_names() {
  std::set<std::string, std::less<>> names = {"board",  "gdbserver", "mpfr",   "llvm",
                                              "x86_64", "aarch64",   "avx512", machine()};
  for (const DebuggerKind* kind : debugger_kinds())
    names.emplace(kind->name);
  for (const auto& profile : runtime_profiles())
    names.insert(profile.name);
  return names;
}

// Removes "13.1" from the start of TEXT.
Numbers take_numbers(std::string_view& text) {
  Numbers numbers;
  for (auto rest = text;;) {
    const std::string number(take_span(rest, digits));
    if (number.empty())
      return numbers;
    numbers.push_back(std::strtoull(number.c_str(), nullptr, 10));
    text = rest;
    if (!rest.starts_with('.'))
      return numbers;
    rest.remove_prefix(1);
  }
}

// A bound counts only as far as it is spelt: 13.1 lies in 11..13.
Numbers as_far_as(Numbers version, const Numbers& bound) {
  version.resize(bound.size());
  return version;
}

} // namespace

VersionCondition::VersionCondition(std::string_view text) : text_(text) {
  for (const auto condition : split(text, ';')) {
    auto& choices = conditions_.emplace_back();
    if (!condition.empty())
      for (const auto choice : split(condition, ','))
        choices.push_back(parse_choice(trim_spaces(choice)));
  }
}

VersionCondition::Choice VersionCondition::parse_choice(std::string_view text) {
  static const auto known_names = list_names();
  auto rest = text;
  Choice choice{std::string(take_span(rest, "abcdefghijklmnopqrstuvwxyz0123456789_"))};
  auto range = trim_spaces(rest);
  if (choice.name == "board") {
    if (range.empty() || range.size() == rest.size() || range.find(' ') != range.npos)
      throw Error(fmt::format("'{}' is not board NAME", text));
    choice.board = range;
    return choice;
  }
  const bool is_apart = rest.empty() || range.size() < rest.size();
  choice.from = choice.to = take_numbers(range);
  if (range.starts_with("..")) {
    range.remove_prefix(2);
    choice.to = take_numbers(range);
  }
  if (choice.name.empty() || !is_apart || !range.empty())
    throw Error(fmt::format("'{}' is not NAME, NAME VERSION or NAME FROM..TO", text));
  if (!known_names.contains(choice.name))
    throw Error(fmt::format("'{}' is not one of: {}", choice.name, fmt::join(known_names, ", ")));
  return choice;
}

bool VersionCondition::is_in_use(const Choice& choice, const Programs& programs) {
  const auto named = std::ranges::find_if(
      programs, [](const std::string& program) { return program.starts_with("machine "); });
  const std::string in_use =
      named == programs.end() ? machine() : named->substr(named->find(' ') + 1);
  if (choice.name == in_use || (choice.name == "avx512" && in_use == machine() && has_avx512()))
    return true;
  return std::ranges::any_of(programs, [&](std::string_view program) {
    if (program.substr(0, program.find(' ')) != choice.name)
      return false;
    // A board's name also stands for its variants.
    if (!choice.board.empty())
      return fmt::format("{}/", program).starts_with(fmt::format("board {}/", choice.board));
    if (program == "gdbserver" || (choice.from.empty() && choice.to.empty()))
      return true;
    auto version_text = trim(program.substr(choice.name.size()));
    const Numbers version = take_numbers(version_text);
    return !version.empty() && as_far_as(version, choice.from) >= choice.from &&
           as_far_as(version, choice.to) <= choice.to;
  });
}

bool VersionCondition::holds(const Programs& programs) const {
  return std::ranges::all_of(conditions_, [&](const auto& choices) {
    return std::ranges::any_of(choices,
                               [&](const Choice& choice) { return is_in_use(choice, programs); });
  });
}

bool VersionCondition::names(std::string_view name) const {
  return std::ranges::any_of(conditions_, [&](const auto& choices) {
    return std::ranges::count(choices, name, &Choice::name) > 0;
  });
}

bool VersionCondition::names_runtime() const {
  return names("llvm") ||
         std::ranges::any_of(runtime_profiles(),
                             [&](const cldbg_profile& profile) { return names(profile.name); });
}

} // namespace cldbg::known
