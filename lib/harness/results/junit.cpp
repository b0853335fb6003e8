#include "lib/harness/results/junit.hpp"

#include "lib/base/support/utf8.hpp"
#include "lib/harness/results/sum.hpp"

#include <fmt/core.h>
#include <map>
#include <pugixml.hpp>
#include <sstream>
#include <unordered_set>

namespace cldbg {
namespace {

// How many test cases hold each kind of element; "" stands for none.
using Tally = std::map<std::string, std::size_t>;

void set(pugi::xml_node node, const char* name, std::string_view value) {
  node.append_attribute(name) = printable(value).c_str();
}

void set_totals(pugi::xml_node node, Tally tally, double seconds) {
  set(node, "tests",
      std::to_string(tally[""] + tally["failure"] + tally["error"] + tally["skipped"]));
  set(node, "failures", std::to_string(tally["failure"]));
  set(node, "errors", std::to_string(tally["error"]));
  set(node, "skipped", std::to_string(tally["skipped"]));
  set(node, "time", fmt::format("{:.3f}", seconds));
}

std::string element_for(const Job& job, const Result& result) {
  if (!is_unexpected(job, result))
    return standing(result.verdict) == Standing::passed ? "" : "skipped";
  return result.verdict == Verdict::unresolved || result.is_breakage() ? "error" : "failure";
}

std::string message_for(const Result& result) {
  const std::string verdict(verdict_name(result.verdict));
  if (!result.cause.empty())
    return verdict + ": " + result.cause;
  if (!result.detail("expected").empty())
    return fmt::format("expected {}, seen {}", result.detail("expected"), result.detail("seen"));
  const auto cause = result.detail("cause");
  return cause.empty() ? verdict : fmt::format("{}: {}", verdict, cause);
}

void add_properties(pugi::xml_node suite, const Pair& pair) {
  auto properties = suite.append_child("properties");
  const auto& [debugger, runtime, device] = pair.versions;
  for (const auto& [name, value] : {std::pair{"debugger", debugger},
                                    {"runtime", runtime},
                                    {"device", device},
                                    {"cpu", pair.cpu}}) {
    const auto property = properties.append_child("property");
    set(property, "name", name);
    set(property, "value", value);
  }
}

// A CI server keeps one test case of each name, which could hide a failure. GDB's scripts repeat
// names, so the second of a name becomes "NAME (2)".
std::vector<std::string> unique_names(const Job& job) {
  std::unordered_set<std::string> taken;
  for (const auto& result : job.results)
    taken.insert(result.name);
  std::map<std::string_view, std::size_t> uses;
  std::vector<std::string> names;
  for (const auto& result : job.results) {
    std::string& name = names.emplace_back(result.name);
    std::size_t& number = uses[result.name];
    if (++number == 1)
      continue;
    while (!taken.insert(name = fmt::format("{} ({})", result.name, number)).second)
      ++number;
  }
  return names;
}

void add_suite(pugi::xml_node root, const std::string& name, const Pair& pair, const Job& job,
               Tally& total) {
  auto suite = root.append_child("testsuite");
  set(suite, "name", name);
  add_properties(suite, pair);
  Tally tally;
  const std::vector<std::string> names = unique_names(job);
  for (std::size_t at = 0; at < names.size(); ++at) {
    const Result& result = job.results[at];
    auto test = suite.append_child("testcase");
    set(test, "classname", name);
    set(test, "name", names[at]);
    const std::string element = element_for(job, result);
    ++tally[element];
    ++total[element];
    if (element.empty())
      continue;
    const auto outcome = test.append_child(element.c_str());
    set(outcome, "message", message_for(result));
    outcome.text() = printable(format_result(job, result)).c_str();
  }
  set_totals(suite, tally, job.seconds);
}

} // namespace

std::string format_junit(const Run& run) {
  pugi::xml_document document;
  auto declaration = document.append_child(pugi::node_declaration);
  set(declaration, "version", "1.0");
  set(declaration, "encoding", "UTF-8");
  const auto root = document.append_child("testsuites");
  set(root, "name", "cldbg");
  Tally total;
  for (const auto& pair : run.pairs)
    for (const auto& job : pair.jobs)
      add_suite(root, run.pairs.size() > 1 ? pair.name + "/" + job.name : job.name, pair, job,
                total);

  // A reader of this file alone must not take a partial run for a green one.
  Job whole{.name = "cldbg"};
  for (const auto& gap : gaps(run))
    whole.results.push_back({Verdict::error, "incomplete: " + gap});
  if (whole.results.empty() && tested_nothing(run))
    whole.results.push_back({Verdict::error, "nothing was tested"});
  if (!whole.results.empty())
    add_suite(root, whole.name, {}, whole, total);
  set_totals(root, total, run.seconds);

  std::ostringstream text;
  document.save(text, " ");
  return std::move(text).str();
}

} // namespace cldbg
