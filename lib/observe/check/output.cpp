#include "lib/observe/check/output.hpp"

#include "lib/base/support/error.hpp"
#include "lib/base/support/files.hpp"
#include "lib/base/support/text.hpp"

#include <algorithm>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

namespace cldbg::checks {
namespace {

using Json = nlohmann::ordered_json;
using Words = std::vector<std::string>;

// From the current folder, if it lies within that.
std::string short_name(const std::string& file) {
  const fs::path relative = fs::path(file).lexically_relative(fs::current_path());
  return relative.empty() || *relative.begin() == ".." ? file : relative.string();
}

std::string place_text(const SourceLine& place) {
  return fmt::format("{}:{}", short_name(place.file), place.line);
}

// Empty if it cannot be read.
std::string source_text(const SourceLine& place) {
  try {
    const std::string text = read_text(place.file);
    const auto lines = split(text, '\n');
    return place.line - 1 < lines.size() ? std::string(trim(lines[place.line - 1])) : "";
  } catch (const Error&) {
    return "";
  }
}

// gdb would read a blank, a comma or a bracket in the file's name as the end of the place.
std::string breakpoint_at(const SourceLine& place) {
  const std::string name = short_name(place.file);
  const bool needs_quotes =
      (shell_quote(name) != name || name.find_first_of(",:") != name.npos || name[0] == '-') &&
      name.find('"') == name.npos;
  return needs_quotes ? fmt::format("\"{}\":{}", name, place.line) : place_text(place);
}

bool is_of_users_program(const Report& report) {
  return !report.program.empty() && !report.is_of_capture;
}

std::string debug_command(const LaunchFinding& finding, const Report& report, Words words) {
  words.insert(words.end(), finding.launch_words.begin(), finding.launch_words.end());
  words.insert(words.end(),
               {"--break", finding.stop.line ? breakpoint_at(finding.stop) : finding.kernel});
  if (!finding.culprit.work_item.empty())
    words.insert(words.end(), {"--work-item", format_sizes(finding.culprit.work_item)});
  if (is_of_users_program(report)) {
    words.emplace_back("--");
    words.insert(words.end(), report.program.begin(), report.program.end());
  }
  return shell_join(words);
}

std::string who(const Culprit& culprit) {
  return culprit.work_item.empty() ? "a work-group"
                                   : "work-item " + format_sizes(culprit.work_item);
}

std::string with_source(const SourceLine& place, const std::string& sentence) {
  if (place.line == 0)
    return sentence + "\n";
  const std::string source = source_text(place);
  return place_text(place) + ": " + sentence + (source.empty() ? "" : "\n    " + source) + "\n";
}

std::string mistake_text(const LaunchFinding& mistake) {
  return fmt::format("the host: {}\n  {}{}\n", mistake.description,
                     mistake.launch == 0 ? "before the first launch"
                                         : fmt::format("at or after launch {}", mistake.launch),
                     mistake.count > 1 ? fmt::format("; {} times in all", mistake.count) : "");
}

std::string finding_text(const LaunchFinding& finding, const Report& report,
                         const Words& debug_words) {
  if (is_hosts(finding.kind))
    return report.is_of_capture ? "the host: " + finding.description + "\n" : mistake_text(finding);
  std::string text =
      with_source(finding.culprit.place, (is_warning(finding.kind) ? "warning: " : "") +
                                             who(finding.culprit) + " " + finding.description);
  if (const auto& other = finding.other; other && finding.kind == Kind::race)
    text += "  " + with_source(other->place, "the other access is by " + who(*other));
  else if (other && other->place.line == 0)
    text += "  " + who(*other) + " ends without it\n";
  else if (other)
    text += "  " + with_source(other->place, who(*other) + " goes another way here");
  if (report.launch_count > 1 || !report.program.empty())
    text += fmt::format(
        "  in launch {}, of {}{}\n", finding.launch + report.program.empty(), finding.kernel,
        finding.count > 1 ? fmt::format("; in {} launches in all", finding.count) : "");
  return text + "  " + debug_command(finding, report, debug_words) + "\n";
}

bool has_verdict(Kind kind, const Report& report) {
  return !is_warning(kind) && (!is_hosts(kind) || is_of_users_program(report));
}

std::size_t count_of(Kind kind, const Report& report) {
  return std::ranges::count(report.findings, kind, &Finding::kind);
}

Json json_of(const Culprit& culprit) {
  const bool has_place = culprit.place.line != 0;
  return {{"file", has_place ? Json(culprit.place.file) : Json()},
          {"line", has_place ? Json(culprit.place.line) : Json()},
          {"source", has_place ? Json(source_text(culprit.place)) : Json()},
          {"work_item", culprit.work_item.empty() ? Json() : Json(culprit.work_item)}};
}

Json verdicts_of(const Report& report) {
  Json verdicts;
  for (const auto& [kind, key, title] : all_kinds) {
    if (!has_verdict(kind, report))
      continue;
    const Gap* gap = report.gap_of(kind);
    const char* without_findings = gap ? "not checked" : "pass";
    verdicts[key] = {{"verdict", count_of(kind, report) > 0 ? "fail" : without_findings},
                     {"reason", gap ? gap->reason : ""}};
  }
  return verdicts;
}

} // namespace

std::string report_text(const Report& report, const Words& debug_words) {
  const std::optional<Failure>& failure = report.journal.failure;
  const bool has_other_trouble = report.program.empty() && failure &&
                                 failure->stage != check_stage && failure->stage != "result";
  if (has_other_trouble)
    return "";
  std::string text;
  for (const LaunchFinding& finding : report.findings)
    text += "\n" + finding_text(finding, report, debug_words);
  text += "\n";
  if (!report.program.empty())
    text += fmt::format("launches checked: {}{}{}\n", report.launch_count,
                        report.devices.empty() ? "" : ", on ", fmt::join(report.devices, " and "));
  for (const auto& [kind, key, title] : all_kinds) {
    const std::size_t count = count_of(kind, report);
    if (!has_verdict(kind, report) && count == 0)
      continue;
    std::string verdict = count > 0 ? std::to_string(count) : "none";
    if (const Gap* gap = report.gap_of(kind))
      verdict =
          fmt::format("{} ({})", count > 0 ? verdict + " or more" : "not checked", gap->reason);
    text += fmt::format("{}: {}\n", title, verdict);
  }
  return text;
}

std::string report_json(const Report& report, const Words& debug_words, const std::string& file) {
  Json document = Json::parse(run_report_json(file, report.journal, report.out));
  if (is_of_users_program(report))
    document.update({{"file", nullptr},
                     {"program", report.program},
                     {"program_status", report.programs_status}});
  if (!report.program.empty())
    document.update({{"launches_checked", report.launch_count}, {"devices", report.devices}});
  Json& launches = document["launches"];
  Json findings = Json::array(), warnings = Json::array();
  for (const LaunchFinding& finding : report.findings) {
    const bool is_mistake = is_hosts(finding.kind);
    Json& entry = (is_warning(finding.kind) ? warnings : findings)
                      .emplace_back(Json{{"kind", names_of(finding.kind).key},
                                         {"description", finding.description},
                                         {"kernel", is_mistake ? Json() : Json(finding.kernel)},
                                         {"launch", finding.launch},
                                         {"count", finding.count}});
    entry.update(json_of(finding.culprit));
    entry["other"] = finding.other ? json_of(*finding.other) : Json();
    entry["object"] = finding.object.empty() || is_mistake ? Json() : Json(finding.object);
    entry["index"] = finding.index ? Json(*finding.index) : Json();
    entry["command"] = is_mistake ? Json() : Json(debug_command(finding, report, debug_words));
    if (!is_warning(finding.kind) && finding.launch < launches.size() &&
        launches[finding.launch]["verdict"] == "pass")
      launches[finding.launch].update(
          {{"verdict", "fail"}, {"reason", who(finding.culprit) + " " + finding.description}});
  }
  document["check"] = {
      {"verdicts", verdicts_of(report)}, {"findings", findings}, {"warnings", warnings}};
  return document.dump(2, ' ', false, Json::error_handler_t::replace);
}

} // namespace cldbg::checks
