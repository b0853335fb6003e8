#include "lib/opencl/source/inspect/definitions.hpp"

#include "lib/opencl/clc/builtins.hpp"
#include "lib/opencl/clc/macros.hpp"
#include "lib/opencl/source/build_options.hpp"
#include "lib/opencl/source/inspect/declarations.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

namespace cldbg {
namespace {

constexpr int definitions_version = 1;

bool has_float_literals(const RuntimeMacros& runtime, std::string_view options) {
  return std::ranges::count(split_options(options), "-cl-single-precision-constant") > 0 ||
         (runtime.has_runtime() && !runtime.defines("cl_khr_fp64"));
}

bool may_flush_subnormals(std::string_view options) {
  return std::ranges::any_of(split_options(options), [](const std::string& option) {
    return option == "-cl-denorms-are-zero" || option == "-cl-unsafe-math-optimizations" ||
           option == "-cl-fast-relaxed-math";
  });
}

// A runtime may give any other function more parameters than it declares. KNOWN is by offset.
bool only_computes(CXCursor function, std::map<unsigned, bool>& known) {
  const auto [entry, is_new] = known.try_emplace(span_of(function).begin, false);
  if (!is_new)
    return entry->second;
  bool computes = !is_kernel(function);
  for_each_descendant(function, [&](CXCursor it) {
    if (!computes || it.kind != CXCursor_CallExpr)
      return;
    const CXCursor callee = clang_getCursorDefinition(clang_getCursorReferenced(it));
    const std::string name = name_of(it);
    if (!clang_Cursor_isNull(callee) && is_users(callee))
      computes = only_computes(callee, known);
    else
      computes = clc::find_builtin(name) || name.starts_with("convert_");
  });
  return entry->second = computes;
}

bool is_scalar_or_pointer(CXType type) {
  const CXTypeKind kind = clang_getCanonicalType(type).kind;
  return (kind >= CXType_Void && kind <= CXType_Double) || kind == CXType_Pointer ||
         kind == CXType_Enum;
}

bool has_plain_signature(CXCursor function) {
  const CXType type = clang_getCanonicalType(clang_getCursorType(function));
  bool is_plain = is_scalar_or_pointer(clang_getResultType(type));
  for (int at = 0; at < clang_getNumArgTypes(type); ++at)
    is_plain = is_plain && is_scalar_or_pointer(clang_getArgType(type, at));
  return is_plain;
}

class DefinitionList {
public:
  DefinitionList(const Preprocessed& source, const TranslationUnit& unit)
      : source_(source), unit_(unit), bodies_(function_bodies(unit)) {}

  // Each is a macro's name, and its #define line or nothing.
  nlohmann::json directives() const {
    auto list = nlohmann::json::array();
    for (const MacroChange& change : source_.macro_changes) {
      const std::string rest = change.directive.substr(change.directive.find(' ') + 1);
      const std::string name = rest.substr(0, rest.find_first_of(" ("));
      // The runtime's own macros stand for themselves while a source is preprocessed.
      const bool defines = change.directive.starts_with("#define") && rest != name + " " + name;
      list.push_back(nlohmann::json::array({name, defines ? change.directive : ""}));
    }
    return list;
  }

  // A directive within a function has the number of the last line before it, or 0 if unknown.
  nlohmann::json functions() const {
    const std::set<unsigned> callable = callable_functions(unit_);
    auto list = nlohmann::json::array();
    for (const FunctionBody& it : bodies_) {
      const Span span = {span_of(it.function).begin, span_of(it.body).end};
      const bool has_one_stretch = unit_.stretches(span).size() == 1;
      std::size_t before = 0;
      std::vector<unsigned> lines;
      for (const MacroChange& change : source_.macro_changes) {
        before += change.offset <= span.begin;
        if (change.offset > span.begin && change.offset < span.end)
          lines.push_back(has_one_stretch ? unit_.place_at(change.offset - 1).line : 0);
      }
      list.push_back({{"name", name_of(it.function)},
                      {"first_line", unit_.place_at(span.begin).line},
                      {"last_line", unit_.place_at(span.end - 1).line},
                      {"directives_before", before},
                      {"directive_lines", lines},
                      {"is_callable", callable.contains(span.begin)}});
    }
    return list;
  }

private:
  const Preprocessed& source_;
  const TranslationUnit& unit_;
  std::vector<FunctionBody> bodies_;
};

} // namespace

std::set<unsigned> callable_functions(const TranslationUnit& unit) {
  std::set<unsigned> offsets;
  std::map<unsigned, bool> known;
  for (const auto& [function, body] : function_bodies(unit)) {
    if (unit.is_cxx() || function.kind != CXCursor_FunctionDecl)
      continue;
    const bool may_lack_code = clang_Cursor_isFunctionInlined(function) &&
                               clang_Cursor_getStorageClass(function) != CX_SC_Static;
    if (!may_lack_code && has_plain_signature(function) && only_computes(function, known))
      offsets.insert(span_of(function).begin);
  }
  return offsets;
}

std::string list_definitions(const Preprocessed& source, const TranslationUnit& unit,
                             std::string_view options) {
  Preprocessed amended = source;
  if (has_float_literals(source.runtime, options))
    amended.macro_changes.insert(amended.macro_changes.begin(),
                                 {0, std::string("#define ") + clc::single_precision_macro + " 1"});
  if (may_flush_subnormals(options))
    amended.macro_changes.insert(amended.macro_changes.begin(),
                                 {0, std::string("#define ") + clc::flushing_macro + " 1"});
  const DefinitionList list(amended, unit);
  return nlohmann::json{{"version", definitions_version},
                        {"directives", list.directives()},
                        {"functions", list.functions()}}
      .dump(-1, ' ', true, nlohmann::json::error_handler_t::replace);
}

} // namespace cldbg
