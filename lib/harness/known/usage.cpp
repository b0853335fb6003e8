#include "lib/harness/known/usage.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace cldbg::known {
namespace {

// Why the entry is of no use, or nothing. Throws Error for a pattern that cannot be expanded.
std::string fault_of(const Entry& entry, const ChecksByTest& checks) {
  const Texts tests = entry.test.expand();
  const Texts names = entry.check.expand();
  entry.answer.expand();
  bool ran = false;
  for (const auto& [test, made] : checks) {
    if (!tests.contains(test))
      continue;
    ran = true;
    if (std::ranges::any_of(made, [&](const auto& name) { return names.contains(name); }))
      return "";
  }
  if (!ran)
    return fmt::format("'test: {}' matches no test of this run", entry.test.text);
  return fmt::format("'{}' matches no check of {}", entry.check.text, entry.test.text);
}

} // namespace

std::vector<std::string> unused_entries(const Failures& failures, const ChecksByTest& checks) {
  const std::string own = own_file();
  std::vector<std::string> notes;
  std::set<std::string> said;
  for (const Entry& entry : failures.entries) {
    if (entry.place().file == own)
      continue;
    try {
      const auto fault = fault_of(entry, checks);
      if (!fault.empty() && said.insert(entry.place().file + fault).second)
        notes.push_back(entry.place().text() + ": " + fault);
    } catch (const Error& error) {
      notes.emplace_back(error.what());
    }
  }
  return notes;
}

} // namespace cldbg::known
