#include "lib/harness/results/json.hpp"

#include "lib/base/support/error.hpp"
#include "lib/base/support/text.hpp"
#include "lib/base/support/utf8.hpp"
#include "lib/harness/results/variables.hpp"

#include <algorithm>
#include <cmath>
#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace cldbg {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

constexpr int format_version = 1;

constexpr std::pair<const char*, std::string CauseNote::*> cause_members[] = {
    {"id", &CauseNote::id},
    {"owner", &CauseNote::owner},
    {"kind", &CauseNote::kind},
    {"scope", &CauseNote::scope},
    {"explanation", &CauseNote::explanation},
    {"reproducer", &CauseNote::reproducer}};

Json cause_json(const CauseNote& cause) {
  Json json = Json::object();
  for (const auto& [key, member] : cause_members)
    json[key] = cause.*member;
  return json;
}

Json counts_json(const Counts& counts) {
  Json json = Json::object();
  for (std::size_t at = 0; at < verdict_count; ++at)
    json[std::string(verdict_name(static_cast<Verdict>(at)))] = counts[static_cast<Verdict>(at)];
  return json;
}

Json result_json(const Result& result) {
  Json json = Json::object();
  json["verdict"] = verdict_name(result.verdict);
  json["name"] = result.name;
  if (!result.cause.empty())
    json["known_failure"] = result.cause;
  for (const auto& [key, text] : result.details)
    json["details"][key] = text;
  return json;
}

Json job_head(const Job& job, const fs::path& folder) {
  Json json = {{"name", job.name},
               {"capability", job.capability},
               {"green", job.green},
               {"seconds", std::round(job.seconds * 1000) / 1000}};
  if (!job.file.empty())
    json["file"] = job.file.string();
  if (!job.repeat.empty())
    json["repeat"] = job.repeat;
  if (!job.log.file.empty())
    json["log"] = {{"file", job.log.file.lexically_relative(folder).string()},
                   {"offset", job.log.offset},
                   {"bytes", job.log.bytes}};
  return json;
}

Json pair_head(const Pair& pair) {
  Json shards = Json::array();
  for (const auto& [selection, index, count] : pair.shards)
    shards.push_back({{"selection", selection}, {"index", index}, {"count", count}});
  Json json = {{"name", pair.name},
               {"debugger", pair.versions.debugger},
               {"runtime", pair.versions.runtime},
               {"device", pair.versions.device},
               {"cpu", pair.cpu},
               {"board", pair.board},
               {"connection", pair.board == "gdbserver" ? pair.board : ""},
               {"shards", shards},
               {"counts", counts_json(count(pair))}};
  if (!pair.settings.empty())
    json["settings"] = pair.settings;
  if (std::ranges::any_of(pair.jobs, is_audit)) {
    const VariableCounts variables = count_variables(pair);
    for (std::size_t at = 0; at < truth_names.size(); ++at)
      if (variables[at] > 0 || static_cast<Truth>(at) != Truth::grouped)
        json["variables"][std::string(truth_names[at])] = variables[at];
  }
  return json;
}

std::string dump(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

// Writes HEAD with one more member, an array with an item a line. The whole run is never held as
// JSON values, and the file suits grep and diff.
template <typename Item, typename Write>
void write_with_array(std::string& text, const Json& head, std::string_view key,
                      const std::vector<Item>& items, Write write) {
  text += dump(head);
  text.back() = ',';
  text += fmt::format("\"{}\":[", key);
  for (const auto& item : items) {
    text += &item == items.data() ? "\n" : ",\n";
    write(item);
  }
  text += "\n]}";
}

void require(bool condition, const std::string& complaint) {
  if (!condition)
    throw std::invalid_argument(complaint);
}

const Json& array_at(const Json& json, const char* key) {
  require(json.at(key).is_array(), std::string("'") + key + "' is not an array");
  return json.at(key);
}

std::string line_of(const Json& json) {
  std::string text = printable(json.get_ref<const std::string&>());
  std::ranges::replace(text, '\n', ' ');
  return text;
}

std::uintmax_t whole_number(const Json& json) {
  require(json.is_number_unsigned(), "a count is not a whole number");
  return json.get<std::uintmax_t>();
}

// A name from a file must not lead out of the folder that holds it.
bool stays_inside(const fs::path& path) {
  return !path.empty() && path.is_relative() &&
         std::ranges::none_of(path,
                              [](const fs::path& part) { return part == ".." || part == "."; });
}

Result read_result(const Json& json) {
  const std::string word = line_of(json.at("verdict"));
  const auto verdict = parse_verdict(word);
  require(verdict.has_value(), "unknown verdict '" + word + "'");
  Result result{*verdict, line_of(json.at("name"))};
  if (const auto cause = json.find("known_failure"); cause != json.end())
    result.cause = line_of(*cause);
  if (const auto details = json.find("details"); details != json.end())
    for (const auto& detail : details->items())
      result.details.emplace_back(line_of(detail.key()),
                                  printable(detail.value().get_ref<const std::string&>()));
  return result;
}

Job read_job(const Json& json, const fs::path& folder) {
  Job job{.name = line_of(json.at("name")),
          .capability = line_of(json.at("capability")),
          .green = json.at("green").get<bool>(),
          .seconds = json.at("seconds").get<double>()};
  job.file = json.value("file", "");
  if (const auto repeat = json.find("repeat"); repeat != json.end())
    job.repeat = line_of(*repeat);
  if (const auto log = json.find("log"); log != json.end()) {
    const fs::path file = line_of(log->at("file"));
    require(stays_inside(file), "a log lies outside the folder");
    job.log = {folder / file, whole_number(log->at("offset")), whole_number(log->at("bytes"))};
  }
  for (const auto& result : array_at(json, "results"))
    job.results.push_back(read_result(result));
  return job;
}

Shard read_shard(const Json& json) {
  Shard shard{line_of(json.at("selection")), whole_number(json.at("index")),
              whole_number(json.at("count"))};
  require(shard.index >= 1 && shard.index <= shard.count && shard.count <= max_shards,
          "a shard's number is out of range");
  return shard;
}

Pair read_pair(const Json& json, const fs::path& folder) {
  Pair pair{.name = line_of(json.at("name")),
            .versions = {line_of(json.at("debugger")), line_of(json.at("runtime")),
                         line_of(json.at("device"))},
            // The first releases had one board, gdbserver, and only this older key for it.
            .board = line_of(json.at(json.contains("board") ? "board" : "connection")),
            .cpu = line_of(json.at("cpu"))};
  require(stays_inside(pair.name) && pair.name.find('/') == std::string::npos,
          "'" + pair.name + "' cannot be the name of a pair");
  if (json.contains("settings"))
    for (const auto& setting : array_at(json, "settings"))
      pair.settings.push_back(line_of(setting));
  for (const auto& shard : array_at(json, "shards"))
    pair.shards.push_back(read_shard(shard));
  for (const auto& job : array_at(json, "jobs"))
    pair.jobs.push_back(read_job(job, folder));
  return pair;
}

CauseNote read_cause(const Json& json) {
  CauseNote cause;
  for (const auto& [key, member] : cause_members)
    cause.*member = printable(json.at(key).get_ref<const std::string&>());
  return cause;
}

Run read_run(const Json& json, const fs::path& folder) {
  require(json.is_object() && json.contains("format") &&
              line_of(json.at("format")) == results_format,
          "it has no \"format\": \"cldbg-results\"");
  const auto version = whole_number(json.at("version"));
  require(
      version == format_version,
      fmt::format("it has version {}, and this cldbg reads version {}", version, format_version));
  Run run{.started = line_of(json.at("started")),
          .seconds = json.at("seconds").get<double>(),
          .merged = json.at("merged").get<bool>()};
  for (const auto& reason : array_at(json, "stopped"))
    run.stopped.push_back(line_of(reason));
  if (json.contains("partial"))
    run.partial = line_of(json.at("partial"));
  if (json.contains("causes"))
    for (const auto& cause : array_at(json, "causes"))
      run.causes.push_back(read_cause(cause));
  for (const auto& pair : array_at(json, "pairs"))
    run.pairs.push_back(read_pair(pair, folder));
  return run;
}

} // namespace

std::string format_json(const Run& run, const fs::path& folder) {
  Json head = {{"format", results_format},
               {"version", format_version},
               {"cldbg", CLDBG_VERSION},
               {"started", run.started},
               {"seconds", std::round(run.seconds * 1000) / 1000},
               {"complete", gaps(run).empty() && run.partial.empty()},
               {"green", exit_status(run) == exit_ok},
               {"merged", run.merged},
               {"stopped", run.stopped}};
  if (!run.partial.empty())
    head["partial"] = run.partial;
  for (const auto& cause : run.causes)
    head["causes"].push_back(cause_json(cause));
  std::string text;
  write_with_array(text, head, "pairs", run.pairs, [&](const Pair& pair) {
    write_with_array(text, pair_head(pair), "jobs", pair.jobs, [&](const Job& job) {
      write_with_array(text, job_head(job, folder), "results", job.results,
                       [&](const Result& result) { text += dump(result_json(result)); });
    });
  });
  return text + '\n';
}

Run parse_json(std::string_view text, const fs::path& file) {
  try {
    return read_run(Json::parse(text), file.parent_path());
  } catch (const std::exception& failure) {
    std::string_view cause = failure.what();
    if (cause.starts_with("[json."))
      cause.remove_prefix(cause.find(' ') + 1);
    throw Error(fmt::format("{}: cannot read these results: {}", file.string(),
                            printable(cause.substr(0, 300))));
  }
}

Run parse_json_outline(std::string_view text, const fs::path& file) {
  std::string outline;
  for (const auto line : split(text, '\n'))
    if (!line.starts_with(R"({"verdict":)"))
      outline += line;
  return parse_json(outline, file);
}

} // namespace cldbg
