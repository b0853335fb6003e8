#include "lib/results/folder.hpp"

#include "lib/results/html.hpp"
#include "lib/results/json.hpp"
#include "lib/results/junit.hpp"
#include "lib/results/sum.hpp"
#include "lib/support/error.hpp"
#include "lib/support/files.hpp"

#include <algorithm>
#include <cerrno>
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

// The logs are all read before any is replaced, as they may lie in FILE itself.
void gather_logs(Pair& pair, const fs::path& file) {
  std::string text;
  std::vector<LogSlice> copies;
  for (const auto& job : pair.jobs) {
    const std::size_t offset = text.size();
    text += read_log(job.log);
    copies.push_back({file, offset, text.size() - offset});
  }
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

fs::path ResultFolder::pair_folder(const Run& run, const Pair& pair) const {
  return run.pairs.size() == 1 ? path_ : path_ / pair.name;
}

Run ResultFolder::clear() const {
  Run earlier;
  try {
    const fs::path file = path_ / "results.json";
    earlier = parse_json_outline(read_bytes(file, max_sum_bytes), file);
  } catch (const Error&) { // There was none, or nothing is known about its pairs.
  }
  for (const auto& pair : earlier.pairs) {
    std::error_code holds_other_files;
    fs::remove(pair_folder(earlier, pair) / "cldbg.sum", holds_other_files);
    fs::remove(pair_folder(earlier, pair) / "cldbg.log", holds_other_files);
    if (earlier.pairs.size() > 1)
      fs::remove(pair_folder(earlier, pair), holds_other_files);
  }
  for (const char* name : {"cldbg.sum", "cldbg.log", "junit.xml", "index.html", "results.json"})
    fs::remove(path_ / name);
  fs::remove_all(work());
  return earlier;
}

void ResultFolder::save_verdicts(const Run& run) const {
  write_file(path_ / "results.json", format_json(run, path_));
  for (const auto& pair : run.pairs) {
    fs::create_directories(pair_folder(run, pair));
    write_file(pair_folder(run, pair) / "cldbg.sum", format_sum(run, pair));
  }
}

void ResultFolder::save(Run& run, const Comparison* comparison) const {
  for (auto& pair : run.pairs) {
    fs::create_directories(pair_folder(run, pair));
    gather_logs(pair, pair_folder(run, pair) / "cldbg.log");
  }
  save_verdicts(run);
  write_file(path_ / "junit.xml", format_junit(run));
  write_file(path_ / "index.html", format_html(run, path_, comparison));
}

} // namespace cldbg
