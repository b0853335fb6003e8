#include "runner/device/show.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace cldbg {
namespace {

std::string format_times(std::vector<double> times) {
  if (times.size() == 1)
    return fmt::format("{:.3f} ms", times[0]);
  std::ranges::sort(times);
  const double median = (times[(times.size() - 1) / 2] + times[times.size() / 2]) / 2;
  return fmt::format("{:.3f} ms (median of {}; least {:.3f}, most {:.3f})", median, times.size(),
                     times.front(), times.back());
}

std::string format_launch(const Outcome& outcome) {
  std::string text = "global " + format_sizes(outcome.global);
  if (!outcome.local.empty())
    text += ", local " + format_sizes(outcome.local);
  if (!outcome.offset.empty())
    text += ", offset " + format_sizes(outcome.offset);
  return text + ": kernel time " + format_times(outcome.milliseconds);
}

void show_check(const Check& check) {
  const ValueComparison& result = check.comparison;
  if (result.mismatches == 0)
    return fmt::print("  {}: all {} elements match\n", check.name, result.count);
  fmt::print("  {}: {} of {} elements differ\n", check.name, result.mismatches, result.count);
  for (const auto& mismatch : result.first)
    fmt::print("    {}[{}]{} is {}, expected {}{}\n", check.name, mismatch.index, mismatch.path,
               mismatch.seen, mismatch.expected,
               mismatch.ulp ? fmt::format(" ({} ulp)", *mismatch.ulp) : "");
}

void show_values(const Printed& printed) {
  fmt::print("{} = {{", printed.name);
  for (std::size_t at = 0; at < printed.bytes.size(); at += printed.type.size)
    fmt::print("{}{}", at ? ", " : "", format_element(printed.type, &printed.bytes[at]));
  fmt::print("}}\n");
}

} // namespace

void show_device(const DeviceName& name) {
  fmt::print("device: {}\n", describe_device(name));
}

void show_outcome(const Outcome& outcome) {
  if (!outcome.skipped.empty())
    fmt::print("SKIP: {}: {}\n", outcome.title, outcome.skipped);
  else if (!outcome.title.empty() && outcome.failure)
    fmt::print("FAIL: {}: {}\n", outcome.title, outcome.failure->cause);
  else if (!outcome.title.empty())
    fmt::print("PASS: {}\n", outcome.title);
  else if (!outcome.milliseconds.empty())
    fmt::print("{}: {}\n", outcome.kernel, format_launch(outcome));
  for (const auto& note : outcome.notes)
    fmt::print("  note: {}\n", note);
  for (const auto& check : outcome.checks)
    if (outcome.title.empty() || outcome.failure)
      show_check(check);
  std::ranges::for_each(outcome.printed, show_values);
  std::fflush(stdout);
}

} // namespace cldbg
