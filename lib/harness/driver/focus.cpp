#include "lib/harness/driver/focus.hpp"

#include "lib/base/support/files.hpp"
#include "lib/base/support/utf8.hpp"
#include "lib/harness/results/folder.hpp"

#include <algorithm>
#include <fmt/ranges.h>

namespace cldbg {
namespace {

// Whether the result says nothing about the other checks of its test.
bool stands_alone(const Result& result) {
  if (standing(result.verdict) != Standing::failed)
    return true;
  const auto stage = result.detail("stage");
  return result.verdict == Verdict::fail && !result.is_breakage() &&
         (stage.empty() || stage == "check" || stage == "result");
}

} // namespace

Focus Focus::on_causes(const known::Failures& failures, const std::vector<std::string>& causes) {
  Focus focus;
  focus.description_ = printable(fmt::format("only the checks of {}", fmt::join(causes, ", ")));
  for (const auto& id : causes) {
    const known::Cause& cause = failures.require_cause(id);
    for (const auto& entry : failures.entries)
      if (entry.cause == cause.id)
        focus.wishes_.push_back({entry.test.expand(), entry.check.expand()});
  }
  return focus;
}

Focus Focus::on_failures(const std::string& folder) {
  const Run earlier = load_run(folder);
  for (const auto& reason : earlier.stopped)
    fmt::print(stderr, "cldbg: {} is incomplete, and --failed leaves out what it did not run: {}\n",
               folder, reason);
  Focus focus;
  focus.description_ = "only the checks that failed in an earlier run";
  for (const auto& pair : earlier.pairs)
    for (const auto& job : pair.jobs) {
      Wish wish{.tests = {{job.name}}, .is_from_run = true, .file = job.file};
      for (const auto& result : job.results) {
        if (!stands_alone(result))
          wish.checks.open = {{known::any_text}};
        else if (is_unexpected(job, result))
          wish.checks.exact.insert(result.name);
      }
      if (!wish.checks.open.empty() || !wish.checks.exact.empty())
        focus.wishes_.push_back(std::move(wish));
    }
  if (focus.wishes_.empty())
    throw Error(folder + ": no check failed there, so --failed has nothing to run");
  return focus;
}

std::string Focus::path_of(const Wish& wish) {
  const std::string& name = *wish.tests.exact.begin();
  if (fs::exists(wish.file))
    return wish.file;
  if (!names_tests(name))
    throw Error(fmt::format("--failed: the test '{}' was not found; give its path", name));
  return name;
}

std::vector<Test> Focus::select(Selection selection) const {
  if (description_.empty())
    return select_tests(selection);
  if (selection.paths.empty())
    for (const Wish& wish : wishes_)
      if (wish.is_from_run)
        selection.paths.push_back(path_of(wish));

  std::vector<Test> tests;
  for (Test& test : select_tests(selection)) {
    // Beside other tests, it may have had more folders in its name.
    if (const auto same = std::ranges::find(wishes_, test.file, &Wish::file); same != wishes_.end())
      test.name = *same->tests.exact.begin();
    if (std::ranges::any_of(wishes_,
                            [&](const Wish& wish) { return wish.tests.contains(test.name); }))
      tests.push_back(std::move(test));
  }
  if (tests.empty())
    throw Error(fmt::format("no test is left to run: {} are wanted, and the chosen tests have none",
                            description_));
  return tests;
}

bool Focus::wants(const Job& job, const Result& result) const {
  return std::ranges::any_of(wishes_, [&](const Wish& wish) {
    return wish.tests.contains(job.name) && wish.checks.contains(result.name);
  });
}

void Focus::narrow(Job& job) const {
  if (description_.empty())
    return;
  std::set<std::string> missing;
  for (const Wish& wish : wishes_)
    if (wish.is_from_run && wish.tests.contains(job.name))
      missing.insert(wish.checks.exact.begin(), wish.checks.exact.end());
  for (const auto& result : job.results)
    missing.erase(result.name);

  const bool has_wanted =
      std::ranges::any_of(job.results, [&](const Result& result) { return wants(job, result); });
  std::erase_if(job.results, [&](const Result& result) {
    const Standing is = standing(result.verdict);
    const bool may_tell_why = !has_wanted && (is == Standing::failed || is == Standing::skipped);
    return stands_alone(result) && !may_tell_why && !wants(job, result);
  });
  for (const auto& name : missing)
    job.results.push_back({Verdict::unresolved, name, "", {{"cause", "the test did not make it"}}});
  job.green = count(job).unexpected() == 0;
}

} // namespace cldbg
