#include "lib/harness/known/records.hpp"

#include "lib/base/support/records.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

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

void add_globs(Fields& fields, const Texts& texts) {
  std::ranges::transform(texts.exact, std::back_inserter(fields), to_glob);
  std::ranges::transform(texts.open, std::back_inserter(fields), to_glob);
}

std::string format_entry(const Entry& entry, bool is_fixed) {
  const std::string fails = entry.always_fails ? "always" : "maybe";
  const Texts checks = entry.check.expand();
  Fields head = {"entry", owner_name(entry.owner), entry.cause, is_fixed ? "fixed" : fails};
  add_globs(head, entry.answer.expand());
  Fields names = {"names"};
  names.insert(names.end(), checks.exact.begin(), checks.exact.end());
  Fields globs = {"globs"};
  add_globs(globs, {.open = checks.open});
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
  for (const Fix& fix : failures.fixes)
    needs_runtime = needs_runtime || (is_named && fix.versions.names_runtime());
  Fields fields = {"needs"};
  if (is_named)
    fields.emplace_back("debugger");
  if (needs_runtime)
    fields.emplace_back("runtime");
  return format_record(fields);
}

std::string format_entries(const Failures& failures, const std::string& test,
                           const Subject& subject, const Programs& programs) {
  std::string text;
  for (const Entry& entry : failures.entries)
    if (entry.test.matches(test) && entry.versions.holds(programs))
      text += format_entry(entry, failures.is_fixed(entry.cause, subject, programs));
  return text;
}

std::string format_reproducers(const Failures& failures, const Programs& programs, int local_size) {
  std::vector<Kernel> parts;
  std::string text;
  for (const Cause& cause : failures.causes) {
    bool has_part = false;
    for (const Attempt& attempt : cause.attempts) {
      if (cause.kernel.local_size() != local_size || !attempt.versions.holds(programs))
        continue;
      const bool at_stop = attempt.when == Attempt::When::at_stop;
      if (at_stop && !std::exchange(has_part, true))
        parts.push_back(cause.kernel);
      const std::string stop = std::to_string(at_stop ? parts.size() : 0);
      Fields fields = {"try", attempt.place.text(), cause.id, stop, attempt.command, attempt.right};
      if (attempt.when == Attempt::When::at_launch)
        fields = {"launch", attempt.place.text(), cause.id, kernel_source({cause.kernel}),
                  attempt.command};
      if (const AuditedCheck& check = attempt.audited; attempt.when == Attempt::When::in_audit)
        fields = {"audit",
                  attempt.place.text(),
                  cause.id,
                  indented(check.source),
                  check.is_optimised ? "--optimised" : "",
                  check.name(),
                  std::to_string(check.hit),
                  attempt.right};
      if (attempt.wrong)
        add_globs(fields, attempt.wrong->expand());
      text += format_record(fields);
    }
    for (const Attempt& attempt : cause.c_attempts)
      if (cause.kernel.local_size() == local_size && attempt.wrong &&
          attempt.versions.holds(programs)) {
        Fields fields = {"c-try", attempt.place.text(), cause.id, attempt.command};
        add_globs(fields, attempt.wrong->expand());
        text += format_record(fields);
      }
  }
  return format_record({"kernel", kernel_source(parts)}) + text;
}

} // namespace cldbg::known
