#include "lib/harness/driver/progress.hpp"

#include "lib/harness/results/sum.hpp"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

namespace cldbg {
namespace {

constexpr std::size_t failures_shown = 5; // For each job.
constexpr const char* erase_line = "\r\033[K";

bool is_terminal() {
  const char* kind = std::getenv("TERM");
  return isatty(STDOUT_FILENO) == 1 && kind != nullptr && std::string_view(kind) != "dumb";
}

std::size_t terminal_width() {
  winsize size = {};
  return ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

std::string describe_counts(const Counts& counts) {
  std::string text;
  for (std::size_t at = 0; at < verdict_count; ++at)
    if (const auto verdict = static_cast<Verdict>(at); counts[verdict] > 0)
      text += fmt::format("{} {}, ", counts[verdict], verdict_name(verdict));
  return text;
}

const char* outcome_word(const Job& job, bool skipped) {
  if (!job.green) {
    const Counts counts = count(job);
    const bool has_only_fixes =
        counts[Verdict::kpass] + counts[Verdict::xpass] == counts.unexpected();
    return has_only_fixes ? "fixed  " : "FAILED ";
  }
  return skipped ? "skipped" : "ok     ";
}

// Causes come before their consequences, the checks that could not be made. Flaky checks are all
// named, as finding them is what the user asked for.
std::string describe_failures(const Job& job, bool all) {
  std::vector<const Result*> results;
  for (const auto& result : job.results)
    if (all ? result.verdict != Verdict::pass : is_unexpected(job, result))
      results.push_back(&result);
  std::stable_partition(results.begin(), results.end(),
                        [](auto* result) { return result->verdict != Verdict::unresolved; });
  std::string text;
  std::size_t hidden = 0;
  for (std::size_t at = 0; at < results.size(); ++at) {
    const Result& result = *results[at];
    if (all || at < failures_shown)
      text += format_result(job, result);
    else if (const auto flaky = result.detail("flaky"); !flaky.empty())
      text +=
          format_result(job, {result.verdict, result.name, "", {{"flaky", std::string(flaky)}}});
    else
      ++hidden;
  }
  return hidden > 0 ? text + fmt::format("... and {} more; --verbose shows all\n", hidden) : text;
}

} // namespace

Progress::Progress(std::size_t jobs, bool verbose, bool is_silent)
    : jobs_(jobs), verbose_(verbose), is_silent_(is_silent), on_terminal_(is_terminal()) {}

Progress::~Progress() {
  print("");
}

// A reader that went away, or a full disk, must not cost the results, so errors are not thrown.
void Progress::print(const std::string& text) const {
  if (is_silent_)
    return;
  std::fputs(((on_terminal_ ? erase_line : "") + text).c_str(), stdout);
  std::fflush(stdout);
}

void Progress::started(const std::string& title) {
  running_.push_back(title);
  redraw();
}

void Progress::finished(const std::string& title, const Job& job,
                        const std::filesystem::path& kept) {
  std::erase(running_, title);
  counts_.add(job);
  ++finished_;
  const Counts counts = count(job);
  const bool skipped = counts[Standing::skipped] == job.results.size();
  if (!on_terminal_ || verbose_ || !job.green || skipped) {
    std::string text =
        fmt::format("[{}/{}] {} {} ({}{:.1f} s)\n", finished_, jobs_, outcome_word(job, skipped),
                    title, describe_counts(counts), job.seconds);
    text += describe_failures(job, verbose_ || skipped);
    if (!kept.empty())
      text += fmt::format("Its files are in {}\n\n", kept.string());
    print(text);
  }
  redraw();
}

void Progress::redraw() const {
  if (!on_terminal_)
    return;
  const auto elapsed = std::chrono::steady_clock::now() - start_;
  std::string line = fmt::format("[{}/{}] {} passed, {} failed, {} s", finished_, jobs_,
                                 counts_[Verdict::pass], counts_.unexpected(),
                                 std::chrono::duration_cast<std::chrono::seconds>(elapsed).count());
  for (const auto& title : running_)
    line += " | " + title;
  std::size_t length = std::min(line.size(), terminal_width() - 1);
  while ((line[length] & 0xc0) == 0x80) // Not in the middle of a character.
    --length;
  print(line.substr(0, length));
}

} // namespace cldbg
