#include "lib/source/inspect/marking.hpp"

#include "lib/source/inspect/statements.hpp"
#include "lib/source/line_directive.hpp"
#include "lib/support/layout.hpp"

#include <nlohmann/json.hpp>

namespace cldbg {
namespace {

std::string describe(const std::string& id, const Markers& markers) {
  using nlohmann::json;
  json functions = json::array(), sites = json::array(), variables = json::array();
  for (const auto& it : markers.functions)
    functions.push_back(
        {it.name, it.file, it.first_line, it.last_line, it.is_kernel, it.has_barriers});
  for (const auto& it : markers.sites)
    sites.push_back({it.function, it.first_line, it.last_line});
  for (const auto& it : markers.variables)
    variables.push_back(
        {it.function, it.name, it.first_line, it.last_line, it.is_parameter, it.is_private});
  return json::array({id, functions, sites, variables})
      .dump(-1, ' ', true, json::error_handler_t::replace);
}

// A cast puts its type into the debug information, where no runtime's passes lose it.
std::string greeting(const std::string& id, const Markers& markers) {
  std::string typedefs;
  std::string casts = "(void)(struct __cldbg_state*)0;";
  for (std::size_t number = 0; number < markers.variables.size(); ++number) {
    if (markers.variables[number].type.empty())
      continue;
    const std::string name = "__cldbg_type_" + id + "_" + std::to_string(number);
    typedefs += "typedef __typeof__(" + markers.variables[number].type + ") " + name + ";\n";
    casts += "(void)(" + name + "*)0;";
  }
  return typedefs + "__cldbg_static void __cldbg_hello(void) {" + casts +
         "volatile ulong __cldbg_greeting[2] = {" + id +
         "UL, (size_t)__cldbg_unit}; __cldbg_event(); (void)__cldbg_greeting[0];}\n";
}

} // namespace

std::string mark_for_debugging(const TranslationUnit& unit) {
  const Barriers barriers(unit);
  Rewriter rewriter(unit);
  Markers markers;
  std::set<std::pair<std::string, unsigned>> marked;
  for (const CXCursor function : children_of(unit.root())) {
    const CXSourceLocation location = clang_getCursorLocation(function);
    if (function.kind != CXCursor_FunctionDecl || !clang_isCursorDefinition(function) ||
        clang_Location_isInSystemHeader(location))
      continue;
    if (const Place place = place_of(location); marked.emplace(place.file, place.offset).second)
      mark_function(function, barriers, rewriter, markers);
  }
  const std::string text = rewriter.result(true);
  // The id also keeps PoCL's cache, which ignores #line, from serving code with other lines.
  const std::string id =
      std::to_string(std::hash<std::string>{}(text + describe("", markers)) >> 2);
  const std::string own_lines = line_directive("<cldbg>", 1);
  return describe(id, markers) + "\n" + own_lines +
         read_text(data_folder() / "lib/gdb/markers.cl") + text + "\n\n" + own_lines +
         greeting(id, markers);
}

} // namespace cldbg
