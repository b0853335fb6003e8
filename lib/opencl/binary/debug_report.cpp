#include "lib/opencl/binary/debug_report.hpp"

#include <algorithm>
#include <array>
#include <fmt/core.h>

namespace cldbg {
namespace {

// The functions and file-scope variables that the kernels name, directly or through calls.
std::set<std::string> reachable_names(const SourceInfo& source, const std::string& kernel) {
  std::map<std::string, const SourceFunction*> unvisited;
  std::vector<std::string> waiting;
  for (const SourceFunction& function : source.functions) {
    unvisited[function.name] = &function;
    if (function.is_kernel && (kernel.empty() || function.name == kernel))
      waiting.push_back(function.name);
  }
  std::set<std::string> names;
  while (!waiting.empty()) {
    const std::string name = std::move(waiting.back());
    waiting.pop_back();
    names.insert(name);
    if (const auto function = unvisited.extract(name))
      waiting.insert(waiting.end(), function.mapped()->references.begin(),
                     function.mapped()->references.end());
  }
  return names;
}

std::vector<DebugVariable> expected_variables(const SourceInfo& source, const std::string& kernel) {
  const std::set<std::string> reachable = reachable_names(source, kernel);
  std::vector<DebugVariable> expected;
  const auto expect = [&](const std::string& function, const SourceVariable& variable) {
    if (!variable.name.empty())
      expected.push_back(
          {function, variable.name, variable.line, "", Location::dropped, variable.spelling});
  };
  for (const SourceVariable& variable : source.globals)
    if (reachable.contains(variable.name))
      expect("", variable);
  for (const SourceFunction& function : source.functions) {
    if (!reachable.contains(function.name))
      continue;
    for (const SourceVariable& variable : function.parameters)
      expect(function.name, variable);
    for (const SourceVariable& variable : function.locals)
      expect(function.name, variable);
  }
  return expected;
}

} // namespace

std::vector<DebugVariable> compare_with_source(const std::vector<DebugVariable>& variables,
                                               const SourceInfo& source,
                                               const std::string& kernel) {
  std::vector<DebugVariable> report = expected_variables(source, kernel);
  std::multimap<std::pair<std::string, std::string>, const DebugVariable*> by_name;
  for (const DebugVariable& variable : variables)
    by_name.emplace(std::pair(variable.function, variable.name), &variable);

  // The variables of one macro share a line and may share a name, and then they share an entry.
  std::set<const DebugVariable*> matched;
  const auto match = [&](DebugVariable& wanted, const std::string& function, bool same_line) {
    auto [entry, last] = by_name.equal_range({function, wanted.name});
    for (; entry != last && wanted.location == Location::dropped; ++entry) {
      const DebugVariable* found = entry->second;
      if (same_line ? found->line == wanted.line : !matched.contains(found)) {
        wanted.type = found->type;
        wanted.location = found->location;
        matched.insert(found);
      }
    }
  };
  for (DebugVariable& wanted : report) {
    match(wanted, wanted.function, true);
    match(wanted, "", true);
  }
  // The source's own #line directives move variables to other lines.
  for (DebugVariable& wanted : report)
    match(wanted, wanted.function, false);

  // What is left was compiled under macros that only the runtime defines. Names without a place
  // at file scope are just traces of other kernels.
  for (const DebugVariable& variable : variables)
    if (!matched.contains(&variable) &&
        (!variable.function.empty() || variable.location != Location::none))
      report.push_back(variable);
  return report;
}

std::string format_lines(const std::set<std::size_t>& lines) {
  std::string text;
  for (const std::size_t line : lines) {
    if (!lines.contains(line - 1))
      text += (text.empty() ? "" : ", ") + std::to_string(line);
    else if (!lines.contains(line + 1))
      text += "-" + std::to_string(line);
  }
  return text;
}

std::string format_debug_info(const DebugInfo& debug) {
  if (debug.lines.empty() && debug.variables.empty())
    return "  No debug information.\n";
  std::string text;
  for (const auto& [file, lines] : debug.lines)
    text += fmt::format("  Lines of {} that take a breakpoint: {}\n", file.filename().string(),
                        format_lines(lines));
  if (debug.variables.empty())
    return text + "  No variable is described.\n";

  using Row = std::array<std::string, 6>;
  std::vector<Row> rows = {{"function", "variable", "line", "location", "type", "in the source"}};
  bool has_source = false;
  for (const DebugVariable& variable : debug.variables) {
    has_source |= !variable.source_type.empty();
    rows.push_back({variable.function.empty() ? "-" : variable.function, variable.name,
                    std::to_string(variable.line), std::string(location_name(variable.location)),
                    variable.type.empty() ? "-" : variable.type, variable.source_type});
  }
  if (!has_source)
    rows[0].back().clear();
  std::array<std::size_t, std::tuple_size_v<Row>> widths = {};
  for (const Row& row : rows)
    for (std::size_t column = 0; column < row.size(); ++column)
      widths[column] = std::max(widths[column], row[column].size());
  for (const Row& row : rows) {
    for (std::size_t column = 0; column < row.size(); ++column)
      text += fmt::format("  {:<{}}", row[column], widths[column]);
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
  }
  return text;
}

} // namespace cldbg
