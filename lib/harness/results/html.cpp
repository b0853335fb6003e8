#include "lib/harness/results/html.hpp"

#include "lib/base/support/error.hpp"
#include "lib/base/support/files.hpp"
#include "lib/base/support/layout.hpp"
#include "lib/base/support/text.hpp"
#include "lib/base/support/utf8.hpp"
#include "lib/harness/results/causes.hpp"
#include "lib/harness/results/folder.hpp"
#include "lib/harness/results/transcript.hpp"
#include "lib/harness/results/variables.hpp"

#include <algorithm>
#include <fmt/core.h>
#include <nlohmann/json.hpp>
#include <unordered_map>

namespace cldbg {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::size_t transcript_budget = std::size_t{16} << 20; // For the whole page.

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

// A check's excerpt is [kind, first, end, verdict, stop], as in Excerpt.
Json transcript_json(const Transcript& transcript) {
  Json json = {{"lines", transcript.lines}, {"excerpts", Json::array()}, {"stops", Json::array()}};
  for (const auto& [kind, first, end, verdict, stop] : transcript.excerpts)
    json["excerpts"].push_back(
        {static_cast<int>(kind), first, end, verdict, stop ? Json(*stop) : Json()});
  for (const auto& [file, line, source] : transcript.stops)
    json["stops"].push_back({{"file", file}, {"line", line}, {"source", source}});
  return json;
}

Json causes_json(const std::vector<CauseNote>& notes) {
  Json json = Json::array();
  for (const CauseNote& note : notes)
    json.push_back({{"id", note.id},
                    {"owner", note.owner},
                    {"kind", note.kind},
                    {"scope", note.scope},
                    {"explanation", note.explanation},
                    {"reproducer", note.reproducer}});
  return json;
}

// What is said of the run and of an earlier one alike.
Json outline_json(const Run& run) {
  Json json = {{"started", run.started}, {"gaps", gaps(run)},
               {"partial", run.partial}, {"status", exit_status(run)},
               {"pairs", Json::array()}, {"causes", causes_json(explain_causes(run))}};
  const auto titles = pair_titles(run);
  for (std::size_t at = 0; at < titles.size(); ++at) {
    const Counts counts = count(run.pairs[at]);
    Json numbers = Json::array();
    for (std::size_t verdict = 0; verdict < verdict_count; ++verdict)
      numbers.push_back(counts[static_cast<Verdict>(verdict)]);
    json["pairs"].push_back({{"name", run.pairs[at].name},
                             {"debugger", titles[at].debugger},
                             {"runtime", titles[at].runtime},
                             {"device", run.pairs[at].versions.device},
                             {"counts", numbers}});
  }
  return json;
}

// Builds what page/model.js reads. Each text is stored once, and named by its number.
class PageData {
public:
  PageData(const Run& run, const fs::path& folder)
      : run_(run), folder_(folder), allowance_(log_allowance(run)) {}

  std::string elements(const EarlierRun* earlier) && {
    Json data = outline_json(run_);
    data["version"] = CLDBG_VERSION;
    for (std::size_t at = 0; at < verdict_count; ++at) {
      const auto verdict = static_cast<Verdict>(at);
      data["verdicts"].push_back({verdict_name(verdict), static_cast<int>(standing(verdict))});
    }
    for (std::size_t at = 0; at < run_.pairs.size(); ++at)
      data["pairs"][at]["jobs"] = jobs_json(run_.pairs[at]);
    if (earlier != nullptr)
      data["comparison"] = comparison_json(*earlier);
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
    Transcript transcript = read_transcript(job, read_log(job.log));
    if (job.log.bytes > allowance_)
      abridge(transcript, job, allowance_);
    Json log = transcript_json(transcript);
    for (const auto& [place, text] : transcript.source)
      if (is_audit(job))
        log["source"].push_back({place.first, place.second, text});
    if (!transcript.lines.empty())
      transcripts_ += data_element(id, log);
    Json results = Json::array();
    for (const auto& result : job.results)
      results.push_back(result_json(&result));
    Json json = {{"name", job.name},
                 {"capability", job.capability},
                 {"repeat", job.repeat},
                 {"transcript", id},
                 {"log", job.log.file.lexically_relative(folder_).string()}};
    json["results"] = std::move(results);
    return json;
  }

  Json jobs_json(const Pair& pair) {
    Json json = Json::array();
    for (const auto& job : pair.jobs)
      json.push_back(job_json(job));
    return json;
  }

  // A difference is [change, pair, job, the earlier result, the later one's place in its job].
  Json comparison_json(const EarlierRun& earlier) {
    Json json = {{"name", printable(earlier.name)},
                 {"earlier", outline_json(earlier.run)},
                 {"unchanged", earlier.comparison.unchanged},
                 {"untested", Json::array()},
                 {"titles", Json::array()},
                 {"differences", Json::array()}};
    for (const Pair* pair : earlier.comparison.untested)
      json["untested"].push_back(pair->name);
    for (std::size_t at = 0; at < change_count; ++at)
      json["titles"].push_back(change_title(static_cast<Change>(at)));
    for (const auto& [change, pair, job, before, after] : earlier.comparison.differences)
      json["differences"].push_back(
          {static_cast<int>(change), number_of(pair->name), number_of(job->name),
           result_json(before), after != nullptr ? Json(after - job->results.data()) : Json()});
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
  return read_text(data_folder() / "lib/harness/results/page" / name);
}

} // namespace

std::string format_html(const Run& run, const fs::path& folder, const EarlierRun* earlier) {
  std::string page = page_file("report.html");
  const auto fill = [&](std::string_view mark, const std::string& content) {
    const auto at = page.find(mark);
    if (at == std::string::npos)
      throw Error(fmt::format("the report's template has no {}", mark));
    page.replace(at, mark.size(), content);
  };
  fill("<!--style-->", "<style>\n" + page_file("report.css") + page_file("audit.css") + "</style>");
  fill("<!--script-->", "<script>\n" + page_file("model.js") + page_file("check.js") +
                            page_file("audit.js") + page_file("report.js") + "</script>");
  fill("<!--data-->", PageData(run, folder).elements(earlier)); // Last: it is not searched.
  return page;
}

} // namespace cldbg
