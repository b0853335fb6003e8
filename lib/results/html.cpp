#include "lib/results/html.hpp"

#include "lib/results/folder.hpp"
#include "lib/support/error.hpp"
#include "lib/support/files.hpp"
#include "lib/support/layout.hpp"
#include "lib/support/text.hpp"
#include "lib/support/utf8.hpp"

#include <algorithm>
#include <fmt/core.h>
#include <nlohmann/json.hpp>
#include <unordered_map>

namespace cldbg {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::size_t transcript_budget = std::size_t{16} << 20; // For the whole page.
constexpr std::size_t lines_before_result = 12;

// In a log, the debugger's prompt may stand before a result.
std::optional<Verdict> verdict_of(std::string_view line) {
  const auto head = line.substr(0, line.find(": "));
  return parse_verdict(head.substr(head.rfind(' ') + 1));
}

// JSON that can stand inside a <script> element whatever its strings hold.
std::string data_element(const std::string& id, const Json& json) {
  std::string text = "<script type=\"application/json\" id=\"" + id + "\">";
  const std::string dumped = json.dump(-1, ' ', false, Json::error_handler_t::replace);
  const auto pieces = split(dumped, '<');
  for (const auto& piece : pieces)
    text.append(&piece == pieces.data() ? "" : "\\u003c").append(piece);
  return text + "</script>\n";
}

// The size to which the largest logs must shrink so that all fit in the budget.
std::size_t log_allowance(const Run& run) {
  std::vector<std::uintmax_t> sizes;
  for (const auto& pair : run.pairs)
    for (const auto& job : pair.jobs)
      sizes.push_back(job.log.bytes);
  std::ranges::sort(sizes);
  std::uintmax_t left = transcript_budget;
  for (std::size_t at = 0; at < sizes.size(); left -= sizes[at++])
    if (const auto share = left / (sizes.size() - at); sizes[at] > share)
      return share;
  return transcript_budget;
}

// Builds what page/report.js reads. Each text is stored once, and named by its number.
class PageData {
public:
  PageData(const Run& run, const fs::path& folder)
      : run_(run), folder_(folder), allowance_(log_allowance(run)) {}

  std::string elements(const Comparison* comparison) && {
    Json data = {{"version", CLDBG_VERSION},
                 {"started", run_.started},
                 {"gaps", gaps(run_)},
                 {"status", exit_status(run_)},
                 {"pairs", Json::array()}};
    for (std::size_t at = 0; at < verdict_count; ++at) {
      const auto verdict = static_cast<Verdict>(at);
      data["verdicts"].push_back({verdict_name(verdict), static_cast<int>(standing(verdict))});
    }
    const auto titles = pair_titles(run_);
    for (std::size_t at = 0; at < titles.size(); ++at)
      data["pairs"].push_back(pair_json(run_.pairs[at], titles[at]));
    if (comparison != nullptr)
      data["comparison"] = comparison_json(*comparison);
    data["texts"] = std::move(texts_);
    return data_element("data", data) + transcripts_;
  }

private:
  std::size_t number_of(std::string_view text) {
    const auto [entry, is_new] = numbers_.try_emplace(text, texts_.size());
    if (is_new)
      texts_.push_back(text);
    return entry->second;
  }

  // [verdict, name, cause, key, text, key, text...]
  Json result_json(const Result* result) {
    if (result == nullptr)
      return nullptr;
    Json json = {static_cast<int>(result->verdict), number_of(result->name),
                 number_of(result->cause)};
    for (const auto& [key, text] : result->details) {
      json.push_back(number_of(key));
      json.push_back(number_of(text));
    }
    return json;
  }

  // A transcript has an element of its own, which the page parses only when it is opened.
  Json job_json(const Job& job) {
    const std::string id = fmt::format("log-{}", transcript_count_++);
    transcripts_ +=
        data_element(id, abridge_log(printable(normalize_text(read_log(job.log))), allowance_));
    Json results = Json::array();
    for (const auto& result : job.results)
      results.push_back(result_json(&result));
    Json json = {{"name", job.name},
                 {"capability", job.capability},
                 {"transcript", id},
                 {"log", job.log.file.lexically_relative(folder_).string()}};
    json["results"] = std::move(results);
    return json;
  }

  Json pair_json(const Pair& pair, const PairTitle& title) {
    Json json = {{"name", pair.name},
                 {"debugger", title.debugger},
                 {"runtime", title.runtime},
                 {"device", pair.versions.device},
                 {"jobs", Json::array()}};
    for (const auto& job : pair.jobs)
      json["jobs"].push_back(job_json(job));
    return json;
  }

  Json comparison_json(const Comparison& comparison) {
    Json json = {{"unchanged", comparison.unchanged},
                 {"titles", Json::array()},
                 {"differences", Json::array()}};
    for (std::size_t at = 0; at < change_count; ++at)
      json["titles"].push_back(change_title(static_cast<Change>(at)));
    for (const auto& [change, pair, job, before, after] : comparison.differences)
      json["differences"].push_back({static_cast<int>(change), number_of(pair->name),
                                     number_of(job->name), result_json(before),
                                     result_json(after)});
    return json;
  }

  const Run& run_;
  const fs::path& folder_;
  std::size_t allowance_;
  std::unordered_map<std::string_view, std::size_t> numbers_;
  Json texts_ = Json::array();
  std::string transcripts_;
  std::size_t transcript_count_ = 0;
};

std::string page_file(const std::string& name) {
  return read_text(data_folder() / "lib/results/page" / name);
}

} // namespace

std::string abridge_log(std::string_view log, std::size_t budget) {
  if (log.size() <= budget)
    return std::string(log);
  const auto lines = split(log, '\n');
  std::vector<bool> kept(lines.size());
  const auto keep = [&](std::size_t at) {
    const bool fits = kept[at] || lines[at].size() < budget;
    budget -= fits && !kept[at] ? lines[at].size() + 1 : 0;
    kept[at] = fits;
    return fits;
  };
  for (const Standing wanted : {Standing::failed, Standing::known_failure})
    for (std::size_t at = 0; at < lines.size(); ++at)
      if (const auto verdict = verdict_of(lines[at]); verdict && standing(*verdict) == wanted)
        for (std::size_t back = 0; back <= std::min(at, lines_before_result) && keep(at - back);)
          ++back;
  for (std::size_t at = 0; at < lines.size() && keep(at);)
    ++at;

  std::string text;
  for (std::size_t at = 0; at < lines.size(); ++at)
    if (kept[at])
      text.append(lines[at]).append("\n");
    else if (at == 0 || kept[at - 1])
      text += "[... see cldbg.log ...]\n";
  return text;
}

std::string format_html(const Run& run, const fs::path& folder, const Comparison* comparison) {
  std::string page = page_file("report.html");
  const auto fill = [&](std::string_view mark, const std::string& content) {
    const auto at = page.find(mark);
    if (at == std::string::npos)
      throw Error(fmt::format("the report's template has no {}", mark));
    page.replace(at, mark.size(), content);
  };
  fill("<!--style-->", "<style>\n" + page_file("report.css") + "</style>");
  fill("<!--script-->", "<script>\n" + page_file("report.js") + "</script>");
  fill("<!--data-->", PageData(run, folder).elements(comparison)); // Last: it is not searched.
  return page;
}

} // namespace cldbg
