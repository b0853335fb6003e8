#include "lib/harness/results/folder.hpp"

#include "lib/base/support/error.hpp"
#include "lib/base/support/files.hpp"
#include "lib/base/support/replacement.hpp"
#include "lib/base/support/text.hpp"
#include "lib/base/support/utf8.hpp"
#include "lib/harness/results/html.hpp"
#include "lib/harness/results/json.hpp"
#include "lib/harness/results/junit.hpp"
#include "lib/harness/results/sum.hpp"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <fcntl.h>
#include <sys/file.h>

namespace cldbg {
namespace {

Run load_sum(const fs::path& file) {
  Summary summary = parse_sum(read_text(file, max_sum_bytes));
  if (summary.pair.jobs.empty())
    throw Error(file.string() + ": no line is a DejaGnu result, such as 'PASS: name'");
  Run run{.stopped = std::move(summary.stopped), .partial = std::move(summary.partial)};
  if (!summary.finished)
    run.stopped.emplace_back("the .sum file ends before its summary");
  summary.pair.name = fs::absolute(file).parent_path().filename();
  if (summary.pair.name.empty() || summary.pair.name.starts_with('.'))
    summary.pair.name = "sum";
  run.pairs.push_back(std::move(summary.pair));
  return run;
}

fs::path results_in(const fs::path& folder) {
  if (fs::exists(folder / "results.json"))
    return folder / "results.json";
  std::vector<fs::path> sums;
  for (const auto& entry : fs::directory_iterator(folder))
    if (entry.path().extension() == ".sum")
      sums.push_back(entry.path());
  if (sums.size() != 1)
    throw Error(folder.string() + (sums.empty() ? ": holds no results.json and no .sum file"
                                                : ": holds several .sum files; name one"));
  return sums.front();
}

// Where the pair's own file lies in a result folder.
fs::path pair_file(const Run& run, const Pair& pair, const char* name) {
  return run.pairs.size() == 1 ? fs::path(name) : fs::path(pair.name) / name;
}

void write_verdicts(const Run& run, const fs::path& folder) {
  write_file(folder / "results.json", format_json(run, folder));
  for (const auto& pair : run.pairs) {
    const fs::path sum = folder / pair_file(run, pair, "cldbg.sum");
    fs::create_directories(sum.parent_path());
    write_file(sum, format_sum(run, pair));
  }
}

void gather_logs(Pair& pair, const fs::path& file) {
  std::string text;
  std::vector<LogSlice> copies;
  for (const auto& job : pair.jobs) {
    const std::size_t offset = text.size();
    text += read_log(job.log);
    copies.push_back({file, offset, text.size() - offset});
  }
  fs::create_directories(file.parent_path());
  write_file(file, text);
  for (std::size_t at = 0; at < copies.size(); ++at)
    pair.jobs[at].log = copies[at];
}

// These names are common, so such a file is replaced only beside a results.json of cldbg's.
void refuse_foreign_files(const fs::path& folder) {
  constexpr std::size_t head_bytes = 200;
  if (read_log({folder / "results.json", 0, head_bytes}).find(results_format) != std::string::npos)
    return;
  for (const char* name : {"index.html", "junit.xml", "results.json"})
    if (fs::exists(folder / name))
      throw Error((folder / name).string() +
                  ": cldbg did not write this file, and will not replace it; choose another -o");
}

} // namespace

Run load_run(const fs::path& path) {
  const fs::path file = fs::is_directory(path) ? results_in(path) : path;
  return file.extension() == ".json" ? parse_json(read_text(file, max_sum_bytes), file)
                                     : load_sum(file);
}

bool is_run_in(const fs::path& path, const fs::path& folder) {
  std::error_code missing;
  if (!fs::exists(path, missing))
    return false;
  const fs::path place = fs::is_directory(path) ? path : fs::absolute(path).parent_path();
  return fs::equivalent(place, folder, missing) ||
         (!fs::exists(place / "results.json") && fs::equivalent(place / "..", folder, missing));
}

std::string read_log(const LogSlice& log) {
  std::error_code unreadable;
  const auto size = fs::file_size(log.file, unreadable);
  if (unreadable || log.offset >= size)
    return "";
  std::string text(std::min({log.bytes, size - log.offset, max_text_bytes}), '\0');
  const Descriptor file(open(log.file.c_str(), O_RDONLY | O_CLOEXEC));
  const auto count = pread(file.number(), text.data(), text.size(), static_cast<off_t>(log.offset));
  text.resize(std::max<ssize_t>(count, 0));
  return text;
}

std::optional<ResultFolder> ResultFolder::try_claim(const fs::path& path) {
  std::error_code failure;
  fs::create_directories(path, failure);
  Descriptor lock(failure ? -1 : open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (!lock.is_open())
    throw Error(path.string() + ": cannot write results there: " +
                (failure ? failure.message() : std::strerror(errno)));
  // A file system that has no locks gives another error, and is used without one.
  if (flock(lock.number(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
    return std::nullopt;
  refuse_foreign_files(path);
  return ResultFolder(path.lexically_normal(), std::move(lock));
}

ResultFolder ResultFolder::claim(const fs::path& path) {
  auto folder = try_claim(path);
  if (!folder)
    throw Error(path.string() + ": another cldbg is writing its results there; choose another -o");
  return std::move(*folder);
}

Run ResultFolder::clear() const {
  Run earlier;
  try {
    const fs::path file = path_ / "results.json";
    earlier = parse_json_outline(read_bytes(file, max_sum_bytes), file);
  } catch (const Error&) { // There was none, or nothing is known about its pairs.
  }
  std::vector<fs::path> files = {"results.json", "junit.xml", "index.html",
                                 "cldbg.sum",    "cldbg.log", work().filename()};
  for (const auto& pair : earlier.pairs)
    for (const char* name : {"cldbg.sum", "cldbg.log"})
      files.push_back(pair_file(earlier, pair, name));
  set_aside(path_, files);
  std::error_code holds_other_files;
  for (const auto& pair : earlier.pairs)
    if (earlier.pairs.size() > 1)
      fs::remove(path_ / pair.name, holds_other_files);
  return earlier;
}

void ResultFolder::save_verdicts(const Run& run) const {
  write_verdicts(run, path_);
}

void ResultFolder::save(Run& run, const EarlierRun* earlier) const {
  const PendingFiles pending(path_);
  const fs::path& folder = pending.path();
  for (auto& pair : run.pairs)
    gather_logs(pair, folder / pair_file(run, pair, "cldbg.log"));
  write_verdicts(run, folder);
  write_file(folder / "junit.xml", format_junit(run));
  write_file(folder / "index.html", format_html(run, folder, earlier));
  pending.commit("results.json");
  for (auto& pair : run.pairs)
    for (auto& job : pair.jobs)
      job.log.file = path_ / pair_file(run, pair, "cldbg.log");
  if (run.stopped.empty() && !tested_nothing(run))
    discard_previous(path_);
}

void withdraw_results(const fs::path& folder, const std::exception& failure) {
  try {
    if (folder.empty() ||
        !(fs::exists(folder / "results.json") || fs::exists(folder / "cldbg.sum")))
      return;
    const ResultFolder claimed = ResultFolder::claim(folder);
    claimed.clear();
    std::fprintf(stderr, "cldbg: the earlier results are now in %s\n",
                 (folder / previous_folder_name).c_str());
    Run run{.stopped = {"it could not start: " + printable(split(failure.what(), '\n').front())}};
    claimed.save(run);
  } catch (const std::exception&) { // The first failure is the one to report.
  }
}

} // namespace cldbg
