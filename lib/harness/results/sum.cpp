#include "lib/harness/results/sum.hpp"

#include "lib/base/support/text.hpp"
#include "lib/base/support/utf8.hpp"

#include <algorithm>
#include <fmt/core.h>
#include <map>

namespace cldbg {
namespace {

constexpr auto none = std::string_view::npos;
constexpr std::string_view detail_indent = "    ";
constexpr std::string_view continuation_indent = "      ";

bool consume(std::string_view& text, std::string_view prefix) {
  const bool found = text.starts_with(prefix);
  text.remove_prefix(found ? prefix.size() : 0);
  return found;
}

std::string_view trim_end(std::string_view text) {
  return text.substr(0, text.find_last_not_of(" \t") + 1);
}

// Moves a final "(PRMS: CAUSE)" or "(PRMS CAUSE)" out of the name.
std::string_view take_cause(std::string_view& name) {
  const auto start = name.ends_with(')') ? name.rfind("(PRMS") : none;
  if (start == none || start == 0 || !trim(name.substr(start - 1, 1)).empty())
    return {};
  auto cause = name.substr(start + 5, name.size() - start - 6);
  consume(cause, ":");
  name = trim_end(name.substr(0, start));
  return trim(cause);
}

// "/src/gdb.opencl/x.exp" gives "gdb.opencl/x.exp".
std::string_view script_name(std::string_view path) {
  const auto last = path.rfind('/');
  const auto second = last == none || last == 0 ? none : path.rfind('/', last - 1);
  return second == none ? path : path.substr(second + 1);
}

std::string_view take_line(std::string_view& text) {
  const auto line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(text.size(), line.size() + 1));
  return line;
}

// The KEY of "    KEY: TEXT", or nothing for any other line.
std::string_view detail_key(std::string_view line) {
  if (!consume(line, detail_indent))
    return {};
  const auto colon = line.find_first_not_of("abcdefghijklmnopqrstuvwxyz");
  return colon != none && line[colon] == ':' ? line.substr(0, colon) : "";
}

// A result as it lies in the file: its name, its cause, and then the lines of its details.
struct Passage {
  Verdict verdict;
  std::string_view text;
};

Result read_passage(Passage passage) {
  auto name = trim_end(take_line(passage.text));
  const auto cause = take_cause(name);
  Result result{passage.verdict, std::string(name), std::string(cause)};
  while (!passage.text.empty()) {
    auto line = take_line(passage.text);
    if (consume(line, continuation_indent)) {
      result.details.back().second.append("\n").append(line);
      continue;
    }
    const auto key = detail_key(line);
    line.remove_prefix(detail_indent.size() + key.size() + 1);
    consume(line, " ");
    result.details.emplace_back(key, line);
  }
  return result;
}

std::vector<Result> read_passages(const std::vector<Passage>& passages) {
  constexpr std::size_t ahead = 16;
  std::vector<Result> results;
  results.reserve(passages.size());
  for (std::size_t at = 0; at < passages.size(); ++at) {
    // They may lie all over a large file, and waiting for each would take a quarter of the time.
    if (at + ahead < passages.size()) {
      const std::string_view later = passages[at + ahead].text;
      __builtin_prefetch(later.data());
      __builtin_prefetch(later.data() + later.size());
    }
    results.push_back(read_passage(passages[at]));
  }
  return results;
}

// Sorts the file's passages by job, and only then makes results of them. A job's results thus take
// no more memory than they need, and lie together however the file mixes its jobs.
class SumReader {
public:
  explicit SumReader(const std::string& only_job) : only_job_(only_job), current_job_(only_job) {
    if (!only_job.empty())
      jobs_[current_job_];
  }

  Summary read(std::string_view text) && {
    while (!text.empty())
      read_line(take_line(text));
    for (const auto& [name, passages] : jobs_) {
      Job& job = summary_.pair.jobs.emplace_back(
          Job{std::string(name), capability_of(name), read_passages(passages)});
      job.green = count(job)[Standing::failed] == 0;
    }
    return std::move(summary_);
  }

private:
  void read_line(std::string_view line) {
    if (last_ != nullptr && is_detail(line)) {
      last_->text = {last_->text.data(), line.data() + line.size()};
      has_details_ = true;
      return;
    }
    last_ = nullptr;
    has_details_ = false;
    const auto colon = line.find(": ");
    if (const auto verdict = colon == none ? std::nullopt : parse_verdict(line.substr(0, colon)))
      read_result(*verdict, line.substr(colon + 2));
    else if (consume(line, "DUPLICATE: "))
      summary_.duplicate = line;
    else if (consume(line, "cldbg: "))
      read_fact(line);
    else if (consume(line, "Running target "))
      read_board(trim(line));
    else if (line.ends_with(" ...") && consume(line, "Running ") && only_job_.empty())
      current_job_ =
          script_name(line.substr(0, line.size() - std::min<std::size_t>(4, line.size())));
    else if (line.starts_with("\t\t=== ") && line.find(" Summary") != none)
      summary_.finished = true;
  }

  bool is_detail(std::string_view line) const {
    return (has_details_ && line.starts_with(continuation_indent)) || !detail_key(line).empty();
  }

  void read_result(Verdict verdict, std::string_view name) {
    name.remove_prefix(std::min(name.size(), name.find_first_not_of(" \t")));
    if (!current_job_.empty() && name.starts_with(current_job_) &&
        name.substr(current_job_.size()).starts_with(": "))
      name.remove_prefix(current_job_.size() + 2);
    else if (only_job_.empty() && verdict != Verdict::error)
      take_job_name(name);
    last_ = &jobs_[current_job_].emplace_back(Passage{verdict, name});
    summary_.finished = false;
  }

  void take_job_name(std::string_view& name) {
    for (auto end = name.find(": "); end != none; end = name.find(": ", end + 1))
      if (const auto job = name.substr(0, end); job.ends_with(".exp") || job.ends_with(".cl")) {
        current_job_ = job;
        name.remove_prefix(end + 2);
        return;
      }
  }

  // One runtest may go through several boards, whose results then stand together.
  void read_board(std::string_view name) {
    boards_ += fmt::format("{}{}", boards_.empty() ? "" : ", ", name);
    summary_.pair.board = boards_ == "unix" ? "" : boards_;
  }

  void read_fact(std::string_view fact) {
    Versions& versions = summary_.pair.versions;
    if (consume(fact, "debugger "))
      versions.debugger = trim(fact);
    else if (consume(fact, "runtime "))
      versions.runtime = trim(fact);
    else if (consume(fact, "device "))
      versions.device = trim(fact);
    else if (consume(fact, "setting "))
      summary_.pair.settings.emplace_back(fact);
    else if (consume(fact, "incomplete: "))
      summary_.stopped.emplace_back(fact);
    else if (consume(fact, "partial: "))
      summary_.partial = fact;
    else if (consume(fact, "test ") && only_job_.empty())
      current_job_ = fact;
  }

  const std::string& only_job_;
  std::string_view current_job_;
  std::string boards_;
  std::map<std::string_view, std::vector<Passage>> jobs_;
  Passage* last_ = nullptr; // The result to which details belong.
  bool has_details_ = false;
  Summary summary_;
};

} // namespace

Summary parse_sum(std::string_view text, const std::string& only_job) {
  if (is_printable(text) && !text.starts_with("\ufeff"))
    return SumReader(only_job).read(text);
  return SumReader(only_job).read(printable(normalize_text(std::string(text))));
}

std::string format_result(const Job& job, const Result& result) {
  std::string text = std::string(verdict_name(result.verdict)) + ": " + full_name(job, result);
  if (!result.cause.empty()) {
    const bool has_colon = result.verdict == Verdict::kfail; // As DejaGnu writes it.
    text += fmt::format(" (PRMS{} {})", has_colon ? ":" : "", result.cause);
  }
  for (const auto& [key, value] : result.details) {
    text += fmt::format("\n{}{}: ", detail_indent, key);
    for (const char letter : value)
      text.append(1, letter).append(letter == '\n' ? continuation_indent : "");
  }
  return text + '\n';
}

std::string format_totals(const Counts& counts) {
  constexpr std::pair<Verdict, std::string_view> lines[] = {
      {Verdict::pass, "expected passes\t"},          {Verdict::fail, "unexpected failures"},
      {Verdict::xpass, "unexpected successes"},      {Verdict::xfail, "expected failures\t"},
      {Verdict::kpass, "unknown successes\t"},       {Verdict::kfail, "known failures\t"},
      {Verdict::unresolved, "unresolved testcases"}, {Verdict::untested, "untested testcases\t"},
      {Verdict::unsupported, "unsupported tests\t"}};
  std::string text;
  for (const auto& [verdict, words] : lines)
    if (counts[verdict] > 0)
      text += fmt::format("# of {}\t{}\n", words, counts[verdict]);
  return text;
}

std::string format_sum(const Run& run, const Pair& pair) {
  std::string text = fmt::format("Test run on {0}\n\n\t\t=== cldbg tests ===\n\n"
                                 "Schedule of variations:\n    {1}\n\nRunning target {1}\n",
                                 run.started, pair.board.empty() ? "unix" : pair.board);
  const auto& [debugger, runtime, device] = pair.versions;
  for (const auto& [key, value] :
       {std::pair{"debugger", debugger}, {"runtime", runtime}, {"device", device}})
    if (!value.empty())
      text += fmt::format("cldbg: {} {}\n", key, value);
  for (const std::string& setting : pair.settings)
    text += fmt::format("cldbg: setting {}\n", printable(split(setting, '\n').front()));
  if (!run.partial.empty())
    text += fmt::format("cldbg: partial: {}\n", run.partial);
  for (const auto& job : pair.jobs) {
    text += fmt::format("Running {0} ...\ncldbg: test {0}\n", job.name);
    for (const auto& result : job.results)
      text += format_result(job, result);
  }
  for (const auto& reason : run.stopped)
    text += fmt::format("cldbg: incomplete: {}\n", reason);
  return text + "\n\t\t=== cldbg Summary ===\n\n" + format_totals(count(pair));
}

} // namespace cldbg
