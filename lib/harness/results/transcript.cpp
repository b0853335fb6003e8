#include "lib/harness/results/transcript.hpp"

#include "lib/base/support/files.hpp"
#include "lib/base/support/text.hpp"
#include "lib/base/support/utf8.hpp"
#include "lib/harness/results/folder.hpp"
#include "lib/harness/results/sum.hpp"

#include <algorithm>
#include <charconv>
#include <fmt/core.h>
#include <fstream>
#include <list>
#include <set>
#include <unordered_map>
#include <utility>

namespace cldbg {
namespace {

using Kind = Excerpt::Kind;
using Place = std::pair<std::string, std::size_t>; // A file and a line.

constexpr std::size_t max_excerpt_lines = 16;
constexpr std::size_t lines_around_stop = 4;
constexpr std::size_t max_source_line = 500;
constexpr std::string_view stop_mark = "cldbg: stop ";
constexpr std::string_view source_mark = "cldbg: source "; // Then FILE:LINE, a tab and the text.
constexpr char batch_separator = '\x1e'; // Older logs have it after each answer of a batch.

std::optional<Place> parse_place(std::string_view text) {
  const auto colon = text.rfind(':');
  unsigned line = 0;
  if (colon != text.npos)
    std::from_chars(text.data() + colon + 1, text.data() + text.size(), line);
  return line > 0 ? std::optional(Place(text.substr(0, colon), line)) : std::nullopt;
}

// What follows the mark of a stop, before which the debugger's prompt may stand.
std::optional<std::string_view> stop_in(std::string_view line) {
  const auto at = line.find(stop_mark);
  if (at == line.npos || (at > 0 && !trim(line.substr(0, at)).ends_with(')')))
    return std::nullopt;
  return line.substr(at + stop_mark.size());
}

// The name of the result on this line. Here too a prompt may come first.
std::optional<std::string> result_in(std::string_view line, const Job& job) {
  const auto head = line.substr(0, line.find(": "));
  const auto start = head.rfind(' ') + 1;
  if (head.size() == line.size() || line.starts_with(' ') || !parse_verdict(head.substr(start)))
    return std::nullopt;
  return parse_sum(line.substr(start), job.name).pair.jobs.at(0).results.at(0).name;
}

std::size_t first_line_around(std::size_t line) {
  return line > lines_around_stop ? line - lines_around_stop : 1;
}

class TranscriptReader {
public:
  explicit TranscriptReader(const Job& job) : job_(job) {
    transcript_.excerpts.resize(job.results.size());
    for (std::size_t at = 0; at < job.results.size(); ++at)
      awaited_[job.results[at].name].push_back(at);
  }

  void read_line(std::string line) {
    if (line.starts_with(source_mark))
      return read_source(std::string_view(line).substr(source_mark.size()));
    is_batch_ = std::erase(line, batch_separator) > 0 || is_batch_;
    const std::size_t at = transcript_.lines.size();
    const std::string& text = transcript_.lines.emplace_back(printable(line));
    if (const auto name = result_in(text, job_))
      end_excerpt(*name, at);
    else if (const auto stop = stop_in(text))
      read_stop(parse_place(*stop));
    else if (at == first_ && (text.starts_with("    ") || trim(text).empty()))
      ++first_; // It explains the verdict before.
  }

  Transcript finish() && {
    for (StopSource& stop : transcript_.stops)
      for (auto line = first_line_around(stop.line); line <= stop.line + lines_around_stop; ++line)
        if (const auto text = source_.find({stop.file, line}); text != source_.end())
          stop.source[line] = text->second;
    transcript_.source = std::move(source_);
    return std::move(transcript_);
  }

private:
  void read_source(std::string_view line) {
    const auto tab = line.find('\t');
    if (const auto place = parse_place(printable(line.substr(0, tab))); place && tab != line.npos)
      source_[*place] = printable(line.substr(tab + 1));
  }

  void read_stop(const std::optional<Place>& place) {
    stop_.reset();
    if (!place)
      return;
    const auto [known, is_new] = stop_numbers_.try_emplace(*place, transcript_.stops.size());
    if (is_new)
      transcript_.stops.push_back({place->first, place->second});
    stop_ = known->second;
  }

  void end_excerpt(const std::string& name, std::size_t verdict) {
    if (is_batch_)
      latest_ = {Kind::none};
    else if (verdict > first_ + max_excerpt_lines)
      latest_ = {Kind::tail, verdict - max_excerpt_lines, verdict};
    else if (verdict > first_)
      latest_ = {Kind::own, first_, verdict};
    else if (latest_.kind != Kind::none)
      latest_.kind = Kind::earlier;
    first_ = verdict + 1;
    is_batch_ = false;

    const auto results = awaited_.find(name);
    if (results == awaited_.end() || results->second.empty())
      return;
    transcript_.excerpts[results->second.front()] = {latest_.kind, latest_.first, latest_.end,
                                                     verdict, stop_};
    results->second.pop_front();
  }

  const Job& job_;
  Transcript transcript_;
  std::unordered_map<std::string_view, std::list<std::size_t>> awaited_; // One name's, in order.
  std::map<Place, std::string> source_;
  std::map<Place, std::size_t> stop_numbers_;
  std::optional<std::size_t> stop_;
  Excerpt latest_ = {Kind::none};
  std::size_t first_ = 0; // Of the excerpt that is being read.
  bool is_batch_ = false;
};

// Chooses the lines of a transcript that fit in a budget.
class KeptLines {
public:
  KeptLines(const std::vector<std::string>& lines, std::size_t budget)
      : lines_(lines), kept_(lines.size()), budget_(budget) {}

  bool keep(std::size_t at) {
    if (!kept_[at] && lines_[at].size() < budget_) {
      budget_ -= lines_[at].size() + 1;
      kept_[at] = true;
    }
    return kept_[at];
  }

  void keep(const Excerpt& excerpt) {
    keep(excerpt.verdict);
    for (std::size_t at = excerpt.first; at < excerpt.end; ++at)
      keep(at);
  }

  bool has(std::size_t at) const { return kept_[at]; }

  bool has(const Excerpt& excerpt) const {
    for (std::size_t at = excerpt.first; at < excerpt.end; ++at)
      if (!kept_[at])
        return false;
    return kept_[excerpt.verdict];
  }

private:
  const std::vector<std::string>& lines_;
  std::vector<bool> kept_;
  std::size_t budget_;
};

std::string quote_lines(const std::string& file, std::string_view source,
                        const std::set<std::size_t>& numbers) {
  std::string text;
  auto lines = split(source, '\n');
  if (lines.back().empty())
    lines.pop_back();
  for (const std::size_t number : numbers)
    if (number - 1 < lines.size())
      text += fmt::format("{}{}:{}\t{}\n", source_mark, file, number,
                          lines[number - 1].substr(0, max_source_line));
  return text;
}

std::string source_lines(const std::string& file, const std::set<std::size_t>& numbers) {
  try {
    if (fs::path(file).is_absolute() && fs::is_regular_file(file))
      return quote_lines(file, read_text(file), numbers);
  } catch (const std::exception&) { // The report then shows only the place.
  }
  return "";
}

} // namespace

Transcript read_transcript(const Job& job, std::string_view log) {
  const std::string text = normalize_text(std::string(log));
  auto lines = split(text, '\n');
  if (lines.back().empty())
    lines.pop_back();
  TranscriptReader reader(job);
  for (const std::string_view line : lines)
    reader.read_line(std::string(line));
  return std::move(reader).finish();
}

void abridge(Transcript& transcript, const Job& job, std::size_t budget) {
  const std::vector<std::string> lines = std::exchange(transcript.lines, {});
  KeptLines kept(lines, budget);
  for (const Standing wanted : {Standing::failed, Standing::known_failure})
    for (std::size_t at = 0; at < job.results.size(); ++at)
      if (standing(job.results[at].verdict) == wanted &&
          transcript.excerpts[at].kind != Kind::absent)
        kept.keep(transcript.excerpts[at]);
  std::size_t from_start = 0;
  while (from_start < lines.size() && kept.keep(from_start))
    ++from_start;

  std::vector<std::size_t> new_number(lines.size());
  for (std::size_t at = 0; at < lines.size(); ++at) {
    new_number[at] = transcript.lines.size();
    if (kept.has(at))
      transcript.lines.push_back(lines[at]);
    else if (at == 0 || kept.has(at - 1))
      transcript.lines.emplace_back("[... see cldbg.log ...]");
  }
  for (Excerpt& excerpt : transcript.excerpts) {
    if (excerpt.kind == Kind::absent)
      continue;
    if (kept.has(excerpt))
      excerpt = {excerpt.kind, new_number[excerpt.first],
                 new_number[excerpt.first] + excerpt.end - excerpt.first,
                 new_number[excerpt.verdict], excerpt.stop};
    else
      excerpt = {.kind = Kind::cut, .stop = excerpt.stop};
  }
}

std::string format_source_lines(const std::string& file, std::string_view source, std::size_t first,
                                std::size_t last) {
  std::set<std::size_t> numbers;
  for (std::size_t number = first; number <= last; ++number)
    numbers.insert(number);
  return quote_lines(file, source, numbers);
}

void add_stop_sources(LogSlice& log) {
  const std::string text = read_log(log);
  std::map<std::string, std::set<std::size_t>> wanted;
  for (const std::string_view line : split(text, '\n')) {
    const auto place = parse_place(stop_in(line).value_or(""));
    if (!place)
      continue;
    const auto& [file, stop] = *place;
    for (auto number = first_line_around(stop); number <= stop + lines_around_stop; ++number)
      wanted[file].insert(number);
  }
  if (wanted.empty())
    return;
  std::string sources = text.ends_with('\n') ? "" : "\n";
  for (const auto& [file, numbers] : wanted)
    sources += source_lines(file, numbers);
  if (std::ofstream(log.file, std::ios::app) << sources << std::flush)
    log.bytes += sources.size();
}

} // namespace cldbg
