#include "lib/known/records.hpp"

#include "lib/support/records.hpp"

namespace cldbg::known {
namespace {

using Fields = std::vector<std::string>;

std::string to_glob(std::string_view text) {
  std::string glob;
  for (const char letter : text) {
    if (std::string_view("\\*?[]").find(letter) != std::string_view::npos)
      glob += '\\';
    glob += letter == any_text ? '*' : letter;
  }
  return glob;
}

template <typename Strings>
void add_globs(Fields& fields, const Strings& texts) {
  for (const auto& text : texts)
    fields.push_back(to_glob(text));
}

std::string format_entry(const Entry& entry) {
  const Texts answers = entry.answer.expand();
  const Texts checks = entry.check.expand();
  Fields head = {"entry", owner_name(entry.owner), entry.cause,
                 entry.always_fails ? "always" : "maybe"};
  add_globs(head, answers.exact);
  add_globs(head, answers.open);
  Fields names = {"names"};
  names.insert(names.end(), checks.exact.begin(), checks.exact.end());
  Fields globs = {"globs"};
  add_globs(globs, checks.open);
  return format_record(head) + format_record(names) + format_record(globs);
}

} // namespace

std::string format_needs(const Failures& failures, const std::string& test) {
  bool is_named = false, needs_runtime = false;
  for (const Entry& entry : failures.entries)
    if (entry.test.matches(test)) {
      is_named = true;
      needs_runtime = needs_runtime || entry.versions.names_runtime();
    }
  Fields fields = {"needs"};
  if (is_named)
    fields.emplace_back("debugger");
  if (needs_runtime)
    fields.emplace_back("runtime");
  return format_record(fields);
}

std::string format_entries(const Failures& failures, const std::string& test,
                           const Programs& programs) {
  std::string text;
  for (const Entry& entry : failures.entries)
    if (entry.test.matches(test) && entry.versions.holds(programs))
      text += format_entry(entry);
  return text;
}

} // namespace cldbg::known
