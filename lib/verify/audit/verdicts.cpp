#include "lib/verify/audit/verdicts.hpp"

#include "lib/base/support/text.hpp"
#include "lib/base/support/utf8.hpp"
#include "lib/observe/recording/layout.hpp"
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
  constexpr Truth order[] = {Truth::wrong, Truth::missing, Truth::grouped, Truth::right,
                             Truth::undecided};
  return static_cast<int>(std::ranges::find(order, check.truth) - order);
}

void keep_deciding_checks(const Accounts& accounts, std::vector<Check>& checks) {
  for (Check& check : checks)
    if (!check.doubt.empty())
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
      check.lost = stop->lost;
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
      "{}line {}", is_in_main_file ? "" : short_name(program.files, place.file) + ", ", place.line);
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
  if (cause.empty())
    return Verdict::fail;
  return check.owner == known::Owner::runtime ? Verdict::xfail : Verdict::kfail;
}

std::string_view class_of(const SourceType& type) {
  if (type.kind == SourceType::Kind::pointer)
    return "pointer";
  if (const auto scalar = recording::scalar_of(type))
    return is_floating(*scalar) ? "floating" : "integer";
  return "aggregate";
}

Result result_of(const Accounts& accounts, const Check& check, const std::string& cause) {
  Result result{verdict_of(check, cause), printable(name_of(accounts, check)), cause};
  const auto add = [&](const char* key, std::string_view text) {
    if (!text.empty())
      result.details.emplace_back(key, printable(text));
  };
  add("truth", truth_names.at(static_cast<int>(check.truth)));
  add("at", fmt::format("{}:{}", file_of(accounts, check), accounts.site(check.line).place.line));
  if (check.subject == Check::Subject::variable) {
    add("variable", accounts.recording.program.regions[check.variable].name);
    add("holds", class_of(accounts.type_of(check.variable)));
  }
  add("recorded", check.recorded);
  add("shown", check.shown);
  add("visit", describe_visit(accounts, check));
  if (check.is_finding()) {
    add("finding", fault_name(check.fault));
    add("owner", check.owner ? owner_name(*check.owner) : "unknown");
    add("evidence",
        check.evidence +
            (shows_unwritten(accounts, check) ? " The kernel has not written there." : ""));
    add("location", check.location.operations);
    add("lost", check.lost);
    add("varies", check.varies ? "with the addresses of the run" : "");
  } else if (check.truth == Truth::undecided) {
    add("evidence", check.doubt);
  }
  return result;
}

} // namespace

std::vector<std::string> add_verdicts(const Accounts& accounts, std::vector<Check> checks,
                                      Stages& stages, const Signatures& signatures,
                                      const known::Subject& subject, Job& job) {
  keep_deciding_checks(accounts, checks);
  stages.name(accounts, checks);
  share_line_evidence(checks);
  std::vector<std::string> transcripts;
  for (const Check& check : checks) {
    const Result& result = job.results.emplace_back(result_of(
        accounts, check, check.is_finding() ? signatures.cause_of(accounts, check, subject) : ""));
    std::string& text = transcripts.emplace_back();
    if (check.subject == Check::Subject::stop)
      text = fmt::format("cldbg: stop {}\n", result.detail("at"));
    if (check.subject == Check::Subject::variable && check.visit != nullptr)
      text += fmt::format(
          "(gdb) {}\n", trim(answer_of(accounts, check).transcript).substr(0, longest_transcript));
    else
      text += "cldbg: " + (check.shown.empty() ? "no stop could be compared" : check.shown) + "\n";
  }
  return transcripts;
}

Result check_any_right(const Job& job) {
  const auto right = std::ranges::count_if(job.results, [](const Result& one) {
    return !one.detail("variable").empty() && is_shown_rightly(one);
  });
  Result result{right > 0 ? Verdict::pass : Verdict::fail,
                "some value is right",
                "",
                {{"seen", fmt::format("{} right", right)}}};
  if (right == 0) {
    result.details.emplace_back("finding", none_right);
    result.details.emplace_back("cause", "the debugger shows no variable of this kernel rightly");
    const auto losses_in = [&](std::string_view stage) {
      return std::ranges::count(job.results, stage, [](auto& one) { return one.detail("lost"); });
    };
    if (const auto worst = std::ranges::max(stage_names, {}, losses_in); losses_in(worst) > 0)
      result.details.emplace_back("lost", worst);
  }
  return result;
}

std::vector<Finding> findings_of(const Job& job) {
  std::vector<Finding> findings;
  for (const Result& result : job.results) {
    const auto detail = [&](const char* key) { return std::string(result.detail(key)); };
    if (const std::string at = detail("at"); !at.empty() && !detail("finding").empty())
      findings.push_back({detail("finding"), detail("owner"), result.cause, detail("variable"),
                          std::strtoull(at.c_str() + (at.rfind(':') + 1), nullptr, 10),
                          result.verdict == Verdict::fail});
  }
  return findings;
}

} // namespace cldbg::audit
