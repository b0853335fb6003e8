#include "lib/verify/audit/baseline.hpp"

#include "lib/base/support/error.hpp"
#include "lib/base/support/files.hpp"
#include "lib/base/support/layout.hpp"
#include "lib/base/support/records.hpp"
#include "lib/base/support/text.hpp"
#include "lib/base/support/utf8.hpp"
#include "lib/verify/audit/finding.hpp"
#include "lib/verify/audit/generated.hpp"
#include "lib/verify/audit/lines.hpp"

#include <algorithm>
#include <cstdlib>
#include <fmt/core.h>
#include <set>

namespace cldbg::audit {
namespace {

constexpr std::string_view baseline_format = "cldbg-baseline ";
constexpr std::string_view baseline_heading = "cldbg-baseline 1";
constexpr std::string_view undecided_word = "undecided";
constexpr std::string_view nothing_shown = "-";
constexpr std::string_view varying_value = "<varies>";
constexpr std::size_t most_unaudited_named = 20;

// From worst to best.
enum class Grade { crash, wrong, no_stop, missing, undecided, grouped, right };

std::optional<Grade> grade_of(std::string_view finding) {
  if (finding == undecided_word)
    return Grade::undecided;
  if (finding == crash_finding)
    return Grade::crash;
  if (finding == none_right)
    return Grade::missing;
  const auto name = std::ranges::find(fault_names, finding);
  if (name == fault_names.end())
    return std::nullopt;
  const auto fault = static_cast<Fault>(name - fault_names.begin());
  if (fault == Fault::group_array)
    return Grade::grouped;
  if (fault == Fault::no_stop)
    return Grade::no_stop;
  return fault >= Fault::no_symbol ? Grade::missing : Grade::wrong;
}

// An address differs from machine to machine.
std::string without_addresses(std::string text) {
  for (std::size_t at = 0; (at = text.find("0x", at)) != text.npos;) {
    at += 2;
    text.replace(at, text.find_first_not_of("0123456789abcdef", at) - at, "...");
  }
  return text;
}

unsigned long long leading_number(const std::string& text) {
  return std::strtoull(text.c_str(), nullptr, 10);
}

void check_heading(const std::string& file, std::string_view line) {
  if (!line.starts_with(baseline_format))
    throw error_at(file, 1, fmt::format("a baseline starts with '{}'", baseline_heading));
  if (trim(line) != baseline_heading)
    throw error_at(file, 1,
                   fmt::format("it has version {}, and this cldbg reads version 1",
                               printable(line.substr(baseline_format.size()))));
}

// An editor may leave blanks that nobody sees.
std::vector<std::string> fields_of(std::string_view line) {
  std::vector<std::string> fields = parse_record(trim(line));
  for (std::string& field : fields)
    field = std::string(trim(field));
  return fields;
}

// It must not depend on the current folder, on the other kernels of a run, or on where a tree lies.
std::string kernel_key(const fs::path& baseline, const fs::path& source, std::string_view kernel) {
  const fs::path in_bundle = source.lexically_relative(fs::canonical(data_folder() / "kernels"));
  fs::path file = source.lexically_relative(fs::canonical(fs::absolute(baseline).parent_path()));
  if (*in_bundle.begin() != "..")
    file = "<bundled>" / in_bundle;
  else if (is_generated_program(source))
    file = "<generated>" / source.filename();
  return printable(fmt::format("{} ({})", trim(file.native()), kernel));
}

std::string_view without_version(std::string_view runtime) {
  return runtime.substr(0, runtime.find(' '));
}

} // namespace

Baseline::Baseline(fs::path file, bool is_updated, bool is_optimised)
    : file_(std::move(file)), is_updated_(is_updated),
      build_(is_optimised ? "optimised" : "unoptimised") {
  if (!fs::exists(file_) && !is_updated)
    throw Error(file_.string() + ": there is no such baseline; --update-baseline writes one");
  if (!fs::is_directory(fs::absolute(file_).parent_path()))
    throw Error(file_.string() + ": its folder does not exist");
  const std::string text = fs::exists(file_) ? read_text(file_) : "";
  if (text.empty() && is_updated)
    return;
  const auto lines = split(text, '\n');
  check_heading(file_, lines.front());
  read_audit(lines.size() > 1 ? lines[1] : "");
  for (std::size_t at = 2; at < lines.size(); ++at)
    if (!trim(lines[at]).empty())
      read_entry(lines[at], at + 1);
}

void Baseline::read_audit(std::string_view line) {
  const std::vector<std::string> fields = fields_of(line);
  if (fields.size() > 2 || (fields[0] != "optimised" && fields[0] != "unoptimised"))
    throw error_at(file_, 2, "expected 'optimised' or 'unoptimised', a tab and the runtime");
  if (fields[0] != build_)
    throw error_at(
        file_, 2,
        fmt::format(
            "it holds {} kernels, and this audit's are {}; each needs a baseline of its own",
            fields[0], build_));
  runtime_ = fields.size() > 1 ? fields[1] : "";
}

void Baseline::read_entry(std::string_view line, std::size_t number) {
  const auto refusal = [&](const std::string& cause) { return error_at(file_, number, cause); };
  const std::vector<std::string> fields = fields_of(line);
  if (fields.size() != 4)
    throw refusal("expected a kernel, a check, a finding and the shown value, with tabs between");
  if (!grade_of(fields[2]))
    throw refusal(fmt::format("'{}' is no kind of finding", printable(fields[2])));
  if (!kernels_[fields[0]].emplace(fields[1], Entry{fields[2], fields[3]}).second)
    throw refusal("an earlier line has this check too");
}

CauseNote Baseline::cause() {
  return {.id = "baseline", .explanation = "No known cause fits it, and the baseline accepts it."};
}

// Nothing for a check that is right, or is no finding at all.
std::optional<Baseline::Entry> Baseline::entry_of(const Result& result) {
  const std::string finding(result.detail("truth") == undecided_word ? undecided_word
                                                                     : result.detail("finding"));
  if (finding.empty())
    return std::nullopt;
  const std::string_view shown = trim(result.detail("shown"));
  if (grade_of(finding) >= Grade::undecided || shown.empty())
    return Entry{finding, std::string(nothing_shown)};
  return Entry{finding, result.detail("varies").empty() ? without_addresses(std::string(shown))
                                                        : std::string(varying_value)};
}

const std::string* Baseline::finished_kernel(const Job& job) const {
  const auto kernel = kernel_of_job_.find(job.name);
  const bool broke = std::ranges::any_of(job.results, [](const Result& result) {
    return result.is_breakage() && result.detail("finding") != crash_finding;
  });
  return kernel != kernel_of_job_.end() && !broke ? &kernel->second : nullptr;
}

// An accepted crash counts as skipped, so that a run with nothing but crashes has tested nothing.
void Baseline::judge(Job& job, const fs::path& source, std::string_view kernel) {
  const Entries& entries = kernels_[kernel_of_job_[job.name] = kernel_key(file_, source, kernel)];
  for (Result& result : job.results) {
    const std::optional<Entry> now = entry_of(result);
    const auto entry = entries.find(result.name);
    const Entry* accepted = entry != entries.end() ? &entry->second : nullptr;
    const Grade is = now ? *grade_of(now->finding) : Grade::right;
    const Grade was = accepted != nullptr ? *grade_of(accepted->finding) : Grade::right;
    const std::string earlier =
        accepted != nullptr ? accepted->finding + ": " + accepted->shown : "right";
    bool is_better = is > was, is_worse = is < was;
    if (now && accepted != nullptr && is == was && *now != *accepted) {
      // The shown text of missed stops starts with their number.
      is_better = now->finding == fault_name(Fault::missed_stops) &&
                  leading_number(now->shown) > leading_number(accepted->shown);
      is_worse = !is_better && now->shown != varying_value && accepted->shown != varying_value;
    }
    if (is_better)
      result.details.emplace_back("better", printable(earlier));
    if (is_worse && !is_updated_) {
      result.verdict = Verdict::fail;
      result.details.emplace_back("baseline", printable(earlier));
    } else if (is == Grade::crash) {
      result.verdict = Verdict::unsupported;
    } else if (now && result.verdict == Verdict::fail) {
      result.verdict = result.detail("owner") == "debugger" ? Verdict::kfail : Verdict::xfail;
      result.cause = cause().id;
    }
  }
}

std::string Baseline::describe_unaudited(const Pair& pair) const {
  std::set<std::string> kernels;
  for (const auto& [kernel, entries] : kernels_)
    if (!entries.empty())
      kernels.insert(kernel);
  for (const Job& job : pair.jobs)
    if (const std::string* kernel = finished_kernel(job))
      kernels.erase(*kernel);
  std::string text;
  std::size_t named = 0;
  for (auto kernel = kernels.begin(); kernel != kernels.end() && named < most_unaudited_named;
       ++kernel, ++named)
    text += fmt::format("In the baseline, but not audited: {}\n", printable(*kernel));
  if (named < kernels.size())
    text += fmt::format("In the baseline, but not audited: {} more\n", kernels.size() - named);
  return text;
}

std::string Baseline::describe_changes(const Pair& pair) const {
  std::string text;
  if (const std::string& runtime = pair.versions.runtime;
      !runtime_.empty() && !runtime.empty() && runtime_ != runtime) {
    if (without_version(runtime) != without_version(runtime_))
      throw error_at(
          file_, 2,
          fmt::format("it holds {}; {} needs a baseline of its own", printable(runtime_), runtime));
    text = printable(
        fmt::format("The baseline was written on {}, and this is {}.\n", runtime_, runtime));
  }
  for (const Job& job : pair.jobs) {
    const std::string* kernel = finished_kernel(job);
    if (kernel == nullptr)
      continue;
    Entries unchecked = kernels_.at(*kernel);
    for (const Result& result : job.results) {
      unchecked.erase(result.name);
      const std::optional<Entry> now = entry_of(result);
      if (const auto earlier = result.detail("better"); !earlier.empty())
        text += fmt::format("Better than the baseline: {}: {}, and it was {}\n",
                            full_name(job, result), now ? now->finding : "right", earlier);
    }
    for (const auto& [check, entry] : unchecked)
      text += printable(
          fmt::format("In the baseline, but no longer checked: {}: {}\n", job.name, check));
  }
  return text + describe_unaudited(pair);
}

std::string Baseline::update(const Pair& pair) const {
  const std::string& runtime = pair.versions.runtime.empty() ? runtime_ : pair.versions.runtime;
  std::map<std::string, Entries> kernels = kernels_;
  for (const Job& job : pair.jobs) {
    const std::string* kernel = finished_kernel(job);
    if (kernel == nullptr)
      continue;
    Entries& entries = kernels[*kernel] = {};
    for (const Result& result : job.results)
      if (const std::optional<Entry> entry = entry_of(result))
        entries.emplace(result.name, *entry);
  }
  std::set<std::string> lines;
  for (const auto& [kernel, entries] : kernels)
    for (const auto& [check, entry] : entries)
      lines.insert(format_record({kernel, check, entry.finding, entry.shown}));
  std::string text =
      fmt::format("{}\n{}{}{}\n", baseline_heading, build_, runtime.empty() ? "" : "\t", runtime);
  for (const std::string& line : lines)
    text += line;
  write_file(file_, text);
  return fmt::format("{} now lists {} finding{}.\n", file_.string(), lines.size(),
                     lines.size() == 1 ? "" : "s");
}

} // namespace cldbg::audit
