#include "lib/verify/audit/verdicts.hpp"

#include "lib/base/support/text.hpp"
#include "lib/base/support/utf8.hpp"
#include "lib/harness/results/sum.hpp"
#include "lib/verify/audit/variable_checks.hpp"

#include <algorithm>
#include <cstdlib>
#include <fmt/core.h>

namespace cldbg::audit {
namespace {

constexpr std::size_t longest_transcript = 2000;

// Of the checks of one variable, the first of the lowest rank stands for all. Among equal findings,
// that is the one which has the evidence.
int rank_of(const Check& check) {
  constexpr Truth order[] = {Truth::wrong, Truth::missing, Truth::right, Truth::undecided};
  return static_cast<int>(std::ranges::find(order, check.truth) - order);
}

void keep_deciding_checks(const Accounts& accounts, std::vector<Check>& checks) {
  for (Check& check : checks)
    if (check.needs_proof)
      check.truth = Truth::undecided;
  const auto place_of = [&](const Check& check) {
    const recording::Place& place = accounts.site(check.line).place;
    return std::tuple(place.file, place.line, check.subject, check.variable);
  };
  std::ranges::stable_sort(checks, {}, [&](const Check& check) {
    return std::tuple(place_of(check), rank_of(check), check.evidence.empty());
  });
  const auto is_same = [&](auto& left, auto& right) { return place_of(left) == place_of(right); };
  checks.erase(std::unique(checks.begin(), checks.end(), is_same), checks.end());
}

// The variables of a line that takes no stop are missing for the line's reason.
void share_line_evidence(std::vector<Check>& checks) {
  const Check* stop = nullptr;
  for (Check& check : checks) {
    if (check.subject == Check::Subject::stop) {
      stop = &check;
    } else if (stop != nullptr && check.truth == Truth::missing && check.fault == Fault::no_stop) {
      check.owner = stop->owner;
      check.evidence = stop->evidence;
      check.shown = stop->shown;
    }
  }
}

std::string file_of(const Accounts& accounts, const Check& check) {
  return accounts.recording.program.files[accounts.site(check.line).place.file].name;
}

std::string name_of(const Accounts& accounts, const Check& check) {
  const recording::Program& program = accounts.recording.program;
  const auto kernel =
      std::ranges::find(program.functions, accounts.recording.kernel, &recording::Function::name);
  const recording::Place& place = accounts.site(check.line).place;
  const bool is_in_main_file =
      kernel != program.functions.end() && kernel->place.file == place.file;
  const std::string line = fmt::format(
      "{}line {}",
      is_in_main_file ? ""
                      : std::filesystem::path(file_of(accounts, check)).filename().string() + ", ",
      place.line);
  if (check.subject == Check::Subject::variable)
    return fmt::format("{}: print {}", line, program.regions[check.variable].name);
  return line + (check.subject == Check::Subject::stop ? ": stop" : ": backtrace");
}

std::string describe_visit(const Accounts& accounts, const Check& check) {
  if (check.visit == nullptr || check.moments.empty())
    return "";
  return fmt::format("hit {}, {} work-item {}", check.visit->hit,
                     check.is_ordered ? "in" : "which best fits",
                     format_sizes(accounts.recording.global_id(check.moments[0].work_item)));
}

Verdict verdict_of(const Check& check, const std::string& cause) {
  if (!check.is_finding())
    return check.truth == Truth::right ? Verdict::pass : Verdict::unsupported;
  if (check.owner == known::Owner::runtime && (check.truth == Truth::missing || !cause.empty()))
    return Verdict::xfail;
  return cause.empty() ? Verdict::fail : Verdict::kfail;
}

Result result_of(const Accounts& accounts, const Check& check, const std::string& cause) {
  Result result{verdict_of(check, cause), printable(name_of(accounts, check)), cause};
  const auto add = [&](const char* key, std::string_view text) {
    if (!text.empty())
      result.details.emplace_back(key, printable(text));
  };
  add("truth", truth_names.at(static_cast<int>(check.truth)));
  add("at", fmt::format("{}:{}", file_of(accounts, check), accounts.site(check.line).place.line));
  if (check.subject == Check::Subject::variable)
    add("variable", accounts.recording.program.regions[check.variable].name);
  add("recorded", check.recorded);
  add("shown", check.shown);
  add("visit", describe_visit(accounts, check));
  if (check.is_finding()) {
    add("finding", fault_name(check.fault));
    add("owner", check.owner ? owner_name(*check.owner) : "unknown");
    add("evidence", check.evidence);
    add("location", check.location.operations);
  }
  return result;
}

} // namespace

std::string add_verdicts(const Accounts& accounts, std::vector<Check> checks,
                         const Signatures& signatures, const known::Subject& subject, Job& job) {
  keep_deciding_checks(accounts, checks);
  share_line_evidence(checks);
  std::string log;
  for (const Check& check : checks) {
    const Result& result = job.results.emplace_back(result_of(
        accounts, check, check.is_finding() ? signatures.cause_of(accounts, check, subject) : ""));
    if (check.subject == Check::Subject::stop)
      log += fmt::format("cldbg: stop {}\n", result.detail("at"));
    if (check.subject == Check::Subject::variable && check.visit != nullptr)
      log +=
          "(gdb) " +
          std::string(trim(answer_of(accounts, check).transcript).substr(0, longest_transcript)) +
          "\n";
    else
      log += "cldbg: " + (check.shown.empty() ? "no stop could be compared" : check.shown) + "\n";
    log += format_result(job, {result.verdict, result.name, result.cause});
  }
  return log;
}

std::vector<Finding> findings_of(const Job& job) {
  std::vector<Finding> findings;
  for (const Result& result : job.results) {
    const auto detail = [&](const char* key) { return std::string(result.detail(key)); };
    if (const std::string at = detail("at"); !detail("finding").empty())
      findings.push_back({detail("finding"), detail("owner"), result.cause, detail("variable"),
                          std::strtoull(at.c_str() + (at.rfind(':') + 1), nullptr, 10),
                          result.verdict == Verdict::fail});
  }
  return findings;
}

} // namespace cldbg::audit
