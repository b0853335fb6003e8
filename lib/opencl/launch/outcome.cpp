#include "lib/opencl/launch/outcome.hpp"

#include "lib/base/process/descriptor.hpp"
#include "lib/base/support/error.hpp"
#include "lib/base/support/files.hpp"
#include "lib/base/support/text.hpp"
#include "lib/opencl/toolchains/runtimes.hpp"

#include <cmath>
#include <csignal>
#include <fcntl.h>
#include <fmt/core.h>
#include <fstream>
#include <nlohmann/json.hpp>

namespace cldbg {
namespace {

using Json = nlohmann::ordered_json;

constexpr int report_version = 1;

// A kernel may print any bytes.
std::string dump(const Json& json, int indent = -1) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

Json json_of(const std::optional<Failure>& failure) {
  if (!failure)
    return nullptr;
  return {{"stage", failure->stage},
          {"cause", failure->cause},
          {"details", failure->details},
          {"status", failure->status}};
}

// JSON has no NaN or infinity, so those are strings.
Json json_of(Scalar scalar, const char* place) {
  const std::string text = format_scalar(scalar, place);
  if (!std::isfinite(load_number(scalar, place)))
    return text;
  return is_floating(scalar) ? Json(std::strtod(text.c_str(), nullptr)) : Json::parse(text);
}

Json json_of(const Printed& printed) {
  Json elements = Json::array();
  for (std::size_t at = 0; at < printed.bytes.size(); at += printed.type.size) {
    Json scalars = Json::array();
    for (const auto& leaf : printed.type.leaves)
      scalars.push_back(json_of(leaf.scalar, &printed.bytes[at + leaf.offset]));
    elements.push_back(scalars.size() == 1 ? scalars[0] : scalars);
  }
  return elements;
}

Json json_of(const Check& check) {
  Json first = Json::array();
  for (const auto& mismatch : check.comparison.first)
    first.push_back({{"index", mismatch.index},
                     {"member", mismatch.path},
                     {"expected", mismatch.expected},
                     {"seen", mismatch.seen},
                     {"ulp", mismatch.ulp ? Json(*mismatch.ulp) : Json()}});
  return {{"name", check.name},
          {"count", check.comparison.count},
          {"mismatches", check.comparison.mismatches},
          {"first", first}};
}

} // namespace

std::string describe_device(const DeviceName& name) {
  return name.device + " (" + (name.runtime == "unknown" ? name.platform : name.runtime) + " " +
         name.version + ")";
}

void blame_full_cache(Failure& failure) {
  if (failure.stage == "result")
    return;
  if (const std::string trouble = kernel_cache_trouble(); !trouble.empty()) {
    failure.cause = trouble + "; with that, " + failure.cause;
    failure.status = exit_cannot_run;
  }
}

void print_failure(const Failure& failure) {
  std::fflush(stdout);
  if (!failure.details.empty())
    fmt::print(stderr, "{}\n", failure.details);
  fmt::print(stderr, "cldbg: stage {}: {}\n", failure.stage, failure.cause);
}

void JournalWriter::write(const std::string& line) const {
  if (!file_.empty() && !(std::ofstream(file_, std::ios::app) << line << std::endl))
    throw Error(file_.string() + ": cannot write");
}

void JournalWriter::enter(const std::string& stage, const std::string& kernel) const {
  write("stage\t" + stage + "\t" + kernel);
}

void JournalWriter::add(const DeviceName& device) const {
  write("device\t" + dump({{"name", device.device},
                           {"platform", device.platform},
                           {"runtime", device.runtime},
                           {"version", device.version}}));
}

void JournalWriter::add(const Outcome& outcome) const {
  Json checks = Json::array();
  for (const auto& check : outcome.checks)
    checks.push_back(json_of(check));
  Json values = Json::object();
  for (const auto& printed : outcome.printed)
    values[printed.name] = json_of(printed);
  const bool ran = outcome.skipped.empty();
  Json launch = {{"kernel", outcome.kernel},
                 {"title", outcome.title},
                 {"line", outcome.line},
                 {"verdict", outcome.failure ? "fail"
                             : ran           ? "pass"
                                             : "skip"},
                 {"reason", outcome.failure ? outcome.failure->cause : outcome.skipped},
                 {"notes", outcome.notes},
                 {"global", outcome.global},
                 {"local", outcome.local},
                 {"offset", outcome.offset},
                 {"milliseconds", outcome.milliseconds},
                 {"checks", checks},
                 {"values", values}};
  if (outcome.number > 0) {
    launch["number"] = outcome.number;
    launch["written"] = Json::array();
  }
  for (const auto& [name, span, is_rounded] : outcome.written)
    launch["written"].push_back({{"name", name},
                                 {"least", span.least},
                                 {"greatest", span.greatest},
                                 {"nans", span.nan_count},
                                 {"rounded", is_rounded}});
  write("launch\t" + dump(launch));
}

void JournalWriter::note_handled_fault() const {
  constexpr std::string_view line = "fault\n";
  const Descriptor file(open(file_.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC));
  std::ignore = ::write(file.number(), line.data(), line.size());
}

void JournalWriter::finish(const std::optional<Failure>& failure) const {
  write("finish\t" + dump(json_of(failure)));
}

Journal read_journal(const fs::path& file) {
  Journal journal;
  std::ifstream stream(file);
  // A last line without its newline was cut short by the runner's end.
  for (std::string line; std::getline(stream, line) && !stream.eof();) {
    const auto fields = split(line, '\t');
    if (fields[0] == "stage") {
      journal.stage = fields.at(1);
      journal.kernel = fields.at(2);
    } else if (fields[0] == "device") {
      journal.device_json = fields.at(1);
    } else if (fields[0] == "launch") {
      journal.launches_json.emplace_back(fields.at(1));
    } else if (fields[0] == "fault") {
      journal.handled_fault = true;
    } else {
      journal.finished = true;
      if (const Json failure = Json::parse(fields.at(1)); !failure.is_null())
        journal.failure = {failure["stage"], failure["cause"], failure["details"],
                           failure["status"]};
    }
  }
  return journal;
}

// runner/device/main.cpp has the reason why the handler's note tells.
std::string stack_overflow_in(const Journal& journal, int signal) {
  if (signal != SIGSEGV || journal.stage != "launch" || journal.handled_fault)
    return "";
  return "the stack is too small for the private variables of a work-group. Give a smaller "
         "--local, or raise the limit with 'ulimit -s'";
}

std::vector<Sizes> group_sizes_in(const Journal& journal) {
  std::vector<Sizes> sizes;
  for (const std::string& launch : journal.launches_json)
    sizes.push_back(Json::parse(launch)["local"]);
  return sizes;
}

std::optional<WrongElement> first_wrong_element(const Journal& journal) {
  for (std::size_t at = 0; at < journal.launches_json.size(); ++at) {
    const Json launch = Json::parse(journal.launches_json[at]);
    for (const Json& check : launch["checks"])
      if (launch["verdict"] == "fail" && !check["first"].empty()) {
        const Json& first = check["first"][0];
        return WrongElement{at + 1, fmt::format("{}[{}]{}", check["name"].get<std::string>(),
                                                first["index"].get<std::size_t>(),
                                                first["member"].get<std::string>())};
      }
  }
  return std::nullopt;
}

std::string run_report_json(const std::string& file, const Journal& journal,
                            const std::string& kernel_output) {
  Json launches = Json::array();
  for (const auto& launch : journal.launches_json)
    launches.push_back(Json::parse(launch));
  return dump({{"format", "cldbg-run"},
               {"version", report_version},
               {"file", file},
               {"status", journal.failure ? journal.failure->status : exit_ok},
               {"failure", json_of(journal.failure)},
               {"device", Json::parse(journal.device_json)},
               {"launches", launches},
               {"output", kernel_output}},
              2);
}

} // namespace cldbg
