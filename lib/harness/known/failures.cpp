#include "lib/harness/known/failures.hpp"

#include "lib/base/support/files.hpp"
#include "lib/base/support/layout.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace cldbg::known {
namespace {

// A path with no "@*" may lead to the program through links, and start at the file that holds it.
bool names_program(const Pattern& pattern, const fs::path& program) {
  const Texts paths = pattern.expand();
  const fs::path folder = fs::path(pattern.place.file).parent_path();
  std::error_code missing;
  return paths.contains(program.string()) ||
         paths.contains(fs::weakly_canonical(program, missing).string()) ||
         std::ranges::any_of(paths.exact, [&](const std::string& path) {
           return fs::equivalent(folder / path, program, missing);
         });
}

} // namespace

const Cause* Failures::find_cause(std::string_view id) const {
  const auto found = std::ranges::find_if(causes, [&](const Cause& cause) {
    return cause.id == id || std::ranges::count(cause.former_ids, id) > 0;
  });
  return found == causes.end() ? nullptr : &*found;
}

const Cause& Failures::require_cause(const std::string& id) const {
  const Cause* cause = find_cause(id);
  if (cause != nullptr && cause->id != id)
    throw Error(fmt::format("the cause '{}' is now called '{}'", id, cause->id));
  const auto belongs = [&](const auto& line) { return line.cause == id; };
  if (cause != nullptr &&
      (std::ranges::any_of(entries, belongs) || std::ranges::any_of(rules, belongs) ||
       std::ranges::any_of(signatures, belongs)))
    return *cause;
  throw Error(fmt::format("no known failure has the cause '{}'; cldbg's own are in {}", id,
                          own_file().string()));
}

bool Failures::is_fixed(const std::string& id, const Subject& subject,
                        const Programs& programs) const {
  return std::ranges::count(subject.fixed, id) > 0 ||
         std::ranges::any_of(fixes, [&](const Fix& fix) {
           return fix.cause == id && fix.versions.holds(programs) &&
                  names_program(fix.debugger, subject.program);
         });
}

fs::path own_file() {
  return data_folder() / "testsuite/known-failures.txt";
}

Failures read_failures(const std::vector<std::string>& files) {
  Failures failures;
  failures.parse(own_file(), read_text(own_file()));
  for (const auto& file : files)
    failures.parse(file, read_text(file));
  for (const Fix& fix : failures.fixes) {
    fix.debugger.expand(); // Refuses a bad pattern now, and not in the middle of a run.
    try {
      failures.require_cause(fix.cause);
    } catch (const Error& error) {
      throw fix.debugger.place.error(error.what());
    }
  }
  return failures;
}

} // namespace cldbg::known
