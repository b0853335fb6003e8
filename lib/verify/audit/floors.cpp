#include "lib/verify/audit/floors.hpp"

#include "lib/harness/known/versions.hpp"
#include "lib/harness/results/variables.hpp"
#include "lib/verify/audit/stages.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace cldbg::audit {
namespace {

struct Share {
  std::string_view name;
  std::string_view holds; // The variables that count, by their detail "holds". Empty: all.
  double floor;           // The part of the measured share that must remain.
};

// Another CPU gets other code, which moves a small class of variables more than it moves the whole.
constexpr std::array<Share, 6> shares = {{{"values", "", 0.94},
                                          {"integers", "integer", 0.85},
                                          {"floating values", "floating", 0.75},
                                          {"pointers", "pointer", 0.85},
                                          {"aggregates", "aggregate", 0.6},
                                          {"stops", "", 0.94}}};

// In per cent, as the checks print them.
struct Measurement {
  std::string_view versions;
  std::array<double, shares.size()> given;
  std::array<double, stage_names.size()> lost; // Of all variables.
  bool is_optimised = false;
};

constexpr Measurement measurements[] = {
    {"pocl 3", {89.8, 93.0, 94.3, 90.1, 78.2, 92.6}, {0.6, 7.1, 0.8}},
    // Of each figure, the worse of those with LLVM 15 and LLVM 18.
    {"pocl 5..6; x86_64", {43.3, 39.2, 45.4, 52.8, 24.7, 31.5}, {0.5, 40.8, 17.9}},
    {"pocl 7..; x86_64", {36.4, 34.9, 25.7, 53.0, 12.5, 74.7}, {0.5, 30.2, 32.2}},
    {"intel", {97.1, 96.7, 96.3, 98.0, 96.9, 100}, {0, 0, 0}},
    {"pocl 7..; x86_64", {28.2, 25.8, 29.4, 37.7, 11.5, 52.3}, {20.9, 30.0, 20.7}, true},
    {"intel", {30.1, 20.8, 34.3, 47.9, 9.1, 30.1}, {0, 0, 0}, true},
};

bool is_variable(const Result& result) {
  return !result.detail("variable").empty();
}

bool counts_in(const Share& share, const Result& result) {
  if (share.name == "stops")
    return result.name.ends_with(": stop");
  return is_variable(result) && (share.holds.empty() || result.detail("holds") == share.holds);
}

// What only the debugger gets wrong, the runtime has given.
bool is_given(const Result& result) {
  return is_shown_rightly(result) || result.detail("owner") == "debugger";
}

// Of the results that COUNT, the percentage that FIT.
template <class Counts, class Fits>
double percentage(const Pair& pair, Counts counts, Fits fits) {
  double part = 0, whole = 0;
  for (const Job& job : pair.jobs)
    for (const Result& result : job.results)
      if (counts(result)) {
        ++whole;
        part += fits(result) ? 1 : 0;
      }
  return whole > 0 ? 100 * part / whole : 0;
}

// Empty if no stage loses more than it was measured to.
std::string describe_worst_stage(const Pair& pair, const Measurement& measured) {
  std::string text;
  double most_growth = 0.1; // The measurements are rounded to this.
  for (std::size_t at = 0; at < stage_names.size(); ++at) {
    const double lost = percentage(pair, is_variable, [&](const Result& result) {
      return result.detail("lost") == stage_names[at];
    });
    if (lost - measured.lost[at] > most_growth) {
      most_growth = lost - measured.lost[at];
      text = fmt::format("{}: {:.1f}% of the values, against {:.1f}%", stage_names[at], lost,
                         measured.lost[at]);
    }
  }
  return text;
}

Result check_share(const Pair& pair, const Measurement& measured, std::size_t at) {
  const Share& share = shares[at];
  const double seen = percentage(
      pair, [&](const Result& result) { return counts_in(share, result); }, is_given);
  const double floor = share.floor * measured.given[at];
  Result result{seen >= floor ? Verdict::pass : Verdict::fail,
                fmt::format("share of {}", share.name),
                "",
                {{"floor", fmt::format("{:.1f}%, as the runtime was measured to give {:.1f}%",
                                       floor, measured.given[at])},
                 {"seen", fmt::format("{:.1f}%", seen)}}};
  if (result.verdict == Verdict::pass)
    return result;
  result.details.emplace_back("cause", "the runtime gives less than it did");
  if (std::string stage = describe_worst_stage(pair, measured); !stage.empty())
    result.details.emplace_back("lost", std::move(stage));
  return result;
}

} // namespace

Job check_floors(const Pair& pair, bool is_optimised, std::vector<std::string> board) {
  board.push_back(pair.versions.runtime);
  Job job{"kernels/ordinary", std::string(audit_capability)};
  const auto* measured = std::ranges::find_if(measurements, [&](const Measurement& one) {
    return one.is_optimised == is_optimised && known::VersionCondition(one.versions).holds(board);
  });
  for (std::size_t at = 0; at < shares.size(); ++at)
    job.results.push_back(measured != std::end(measurements)
                              ? check_share(pair, *measured, at)
                              : Result{Verdict::unsupported,
                                       fmt::format("share of {}", shares[at].name),
                                       "",
                                       {{"floor", "none is known for this runtime"}}});
  job.green = count(job)[Standing::failed] == 0;
  return job;
}

} // namespace cldbg::audit
