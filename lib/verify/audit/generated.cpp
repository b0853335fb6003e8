#include "lib/verify/audit/generated.hpp"

#include "lib/base/process/interrupt.hpp"
#include "lib/base/support/files.hpp"
#include "lib/observe/check/passes.hpp"
#include "lib/opencl/toolchains/toolchains.hpp"
#include "lib/verify/generate/generator.hpp"
#include "lib/verify/generate/shrink.hpp"

#include <cstdlib>
#include <cstring>
#include <fmt/core.h>
#include <optional>

namespace cldbg::audit {
namespace {

constexpr const char* generated_folder = "generated";
constexpr const char* shrunk_folder = "shrunk";
constexpr const char* seed_prefix = "seed-";

std::string program_name(std::uint64_t seed) {
  return fmt::format("{}{}.cl", seed_prefix, seed);
}

// Only what a run writes: the user's own files there stay.
void remove_programs(const fs::path& folder) {
  for (const fs::path& file : sorted_entries(folder))
    if (file.filename().string().starts_with(seed_prefix) && file.extension() == ".cl")
      fs::remove(file);
}

// The kind and the owner of a finding.
using Symptom = std::pair<std::string, std::string>;

std::optional<Finding> new_finding(const Job& job, const Symptom& symptom) {
  for (const Finding& finding : findings_of(job))
    if (finding.cause.empty() && Symptom(finding.kind, finding.owner) == symptom)
      return finding;
  return std::nullopt;
}

std::map<Symptom, fs::path> shortest_programs(const Pair& pair) {
  std::map<Symptom, fs::path> shortest;
  for (const Job& job : pair.jobs)
    for (const Finding& finding : findings_of(job)) {
      if (!finding.cause.empty())
        continue;
      fs::path& file = shortest[{finding.kind, finding.owner}];
      if (file.empty() || fs::file_size(job.file) < fs::file_size(file))
        file = job.file;
    }
  return shortest;
}

bool passes_checks(const fs::path& file, const JobSettings& settings) {
  return !checks::run_checks({.run = {.file = file}, .timeout = settings.job_timeout})
              .journal.failure;
}

// Tells whether a program still has a symptom with one pair.
class Retrial {
public:
  Retrial(Settings settings, const PairSetup& pair, Symptom symptom)
      : settings_(std::move(settings)), symptom_(std::move(symptom)) {
    settings_.paths = {file_};
    settings_.pairs = {pair};
    settings_.quiet = true;
    settings_.baseline.clear();
    settings_.rounds = 1;
  }

  std::optional<Finding> finding_in(const std::string& source) const {
    write_file(file_, source);
    const Run run = run_audit(settings_, results_);
    throw_if_interrupted();
    const auto& jobs = run.pairs.front().jobs;
    const auto finding = jobs.empty() ? std::nullopt : new_finding(jobs.front(), symptom_);
    if (finding && passes_checks(file_, settings_.pairs.front().settings))
      return finding;
    return std::nullopt;
  }

private:
  TemporaryFolder scratch_;
  fs::path file_ = scratch_.path() / "candidate.cl";
  ResultFolder results_ = ResultFolder::claim(scratch_.path() / "results");
  Settings settings_;
  Symptom symptom_;
};

void shrink_into(const fs::path& file, std::uint64_t seed, const Retrial& retrial) {
  const generate::Program whole = generate::generate_program(seed);
  std::optional<Finding> finding = retrial.finding_in(source_of(whole));
  if (!finding)
    return fmt::print(
        "It does not come again, or 'cldbg run --check' does not pass the program.\n");
  const std::string source = source_of(generate::shrink(whole, [&](const std::string& smaller) {
    const auto kept = retrial.finding_in(smaller);
    if (kept)
      finding = kept;
    return kept.has_value();
  }));
  const std::string subject = finding->variable.empty() ? "" : finding->variable + ": ";
  const std::string note =
      fmt::format("// Line {}: {}{}.\n", finding->line, subject, finding->kind);
  fs::create_directories(file.parent_path());
  write_file(file, source + note);
  fmt::print("{}\n{}{}", file.string(), source, note);
}

} // namespace

GeneratedFiles write_programs(const ResultFolder& folder, std::uint64_t first_seed,
                              std::uint64_t count) {
  remove_programs(folder.path() / generated_folder);
  remove_programs(folder.path() / shrunk_folder);
  fs::create_directories(folder.path() / generated_folder);
  const fs::path place = fs::canonical(folder.path() / generated_folder);
  GeneratedFiles files;
  for (std::uint64_t seed = first_seed; seed - first_seed < count; ++seed) {
    const fs::path file = place / program_name(seed);
    write_file(file, source_of(generate::generate_program(seed)));
    files.emplace(file, seed);
  }
  return files;
}

bool is_generated_program(const fs::path& file) {
  const std::string name = file.filename();
  if (!name.starts_with(seed_prefix))
    return false;
  const std::uint64_t seed = std::strtoull(name.c_str() + std::strlen(seed_prefix), nullptr, 10);
  return name == program_name(seed) &&
         read_text(file) == source_of(generate::generate_program(seed));
}

void shrink_new_findings(const Settings& settings, const Run& run, const GeneratedFiles& files,
                         const ResultFolder& folder) {
  for (std::size_t at = 0; at < run.pairs.size(); ++at)
    for (const auto& [symptom, program] : shortest_programs(run.pairs[at])) {
      const std::string& pair = run.pairs[at].name;
      fmt::print("\nShrinking {} (owner: {}) in {}, on {}\n", symptom.first, symptom.second,
                 program.filename().string(), pair);
      std::fflush(stdout);
      const std::string name = fmt::format("{}-{}-{}-{}.cl", program.stem().string(), symptom.first,
                                           symptom.second, pair);
      shrink_into(folder.path() / shrunk_folder / name, files.at(program),
                  Retrial(settings, settings.pairs[at], symptom));
    }
}

} // namespace cldbg::audit
