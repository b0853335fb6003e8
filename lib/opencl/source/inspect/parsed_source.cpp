#include "lib/opencl/source/inspect/parsed_source.hpp"

#include "lib/base/support/error.hpp"
#include "lib/opencl/source/build_options.hpp"
#include "lib/opencl/source/inspect/declarations.hpp"
#include "lib/opencl/source/inspect/definitions.hpp"
#include "lib/opencl/source/inspect/layout_checks.hpp"
#include "lib/opencl/source/inspect/plain_forms.hpp"
#include "lib/opencl/source/inspect/source_lines.hpp"
#include "lib/opencl/source/line_directive.hpp"

namespace cldbg {
namespace {

// Preprocessed text also draws warnings that Clang holds back within macros.
constexpr const char* no_warnings = "#pragma clang diagnostic ignored \"-Weverything\"\n";

std::string undefining(const Names& names) {
  std::string text;
  for (const std::string& name : names)
    text += "#undef " + name + "\n";
  return text;
}

// NVIDIA's header has these as functions and enumerators, where Clang's has macros.
bool is_standard_in_any_form(const std::string& name) {
  return name.starts_with("CLK_") || (name.starts_with("as_") && !name.starts_with("as_half"));
}

// libclang keeps its own meaning of the runtime's macros, as theirs may use a vendor's built-ins.
Dialect dialect_of(const Preprocessed& source) {
  const RuntimeMacros& runtime = source.runtime;
  Dialect dialect = {runtime.language(), runtime.address_bits(), runtime.defines("cl_khr_fp64"),
                     runtime.defines("__opencl_c_generic_address_space")};
  if (!runtime.has_runtime())
    return dialect;
  for (const std::string& name : names_in(source.text))
    if (!runtime.defines(name) && runtime.was_asked(name) && !is_standard_in_any_form(name))
      dialect.macros += "#undef " + name + "\n";
    else if (runtime.defines(name) && !runtime.renames(name))
      dialect.macros +=
          "#ifndef " + name + "\n#define " + name + " " + runtime.defined().at(name) + "\n#endif\n";
  if (has_asm_keyword(source.text))
    dialect.macros += "#define asm __asm__\n";
  return dialect;
}

// The names of variables, parameters and members that the runtime's header would rename.
Names renamed_data(const TranslationUnit& unit, const RuntimeMacros& runtime) {
  Names names;
  for_each_declaration(unit, [&](CXCursor it) {
    const bool is_data = it.kind == CXCursor_VarDecl || it.kind == CXCursor_ParmDecl ||
                         it.kind == CXCursor_FieldDecl;
    if (is_data && runtime.renames(name_of(it)) &&
        clang_getCursorType(it).kind != CXType_BlockPointer)
      names.insert(name_of(it));
  });
  return names;
}

} // namespace

ParsedSource::ParsedSource(const Compilation& compilation, const InspectRequest& request,
                           const fs::path& scratch)
    : compilation_(compilation), request_(request),
      source_(preprocess(compilation, request, scratch)), dialect_(dialect_of(source_)),
      unit_(with_plain_forms(source_.text, dialect_), dialect_) {}

void ParsedSource::require_understood() const {
  if (const std::vector<std::string> errors = unit_.errors(); !errors.empty())
    throw Error(errors[0]);
}

std::map<std::string, std::string> ParsedSource::user_names() const {
  std::map<std::string, std::string> names;
  for_each_declaration(unit_, [&](CXCursor it) {
    if (const std::string name = name_of(it); source_.runtime.renames(name))
      names[source_.runtime.defined().at(name)] = name;
  });
  return names;
}

std::string ParsedSource::definitions() const {
  return list_definitions(source_, unit_, compilation_.options);
}

SourceInfo ParsedSource::info() const {
  SourceInfo info = read_declarations(unit_);
  info.user_names = user_names();
  if (!source_.guessed.empty())
    info.errors.insert(info.errors.begin(),
                       "it tests " + source_.guessed + ", and no runtime was asked what that is");
  return info;
}

// The checks follow the user's own text where they can, and so hold the preprocessing to account.
void ParsedSource::confirm_parameters() const {
  const std::string checks = layout_checks(unit_, CheckedVariables::kernel_parameters);
  if (checks.empty() || !source_.runtime.has_runtime())
    return;
  const std::string no_options = undefining(source_.option_macros);
  Question question = {.text = compilation_.headers.empty()
                                   ? compilation_.text + "\n\n" + undefining(source_.source_macros)
                                   : no_options + source_.text,
                       .options = "-w"};
  question.text += no_options + line_directive("<cldbg>", 1) + checks;
  for (const BuildOption& option : read_build_options(compilation_.options))
    if (option.written != "-Werror")
      question.options += " " + option.written;
  const std::string error = compile_error(request_, question, source_.text);
  if (error.empty())
    return;
  require_understood();
  throw Error(error);
}

SourceView ParsedSource::plain_view() const {
  confirm_parameters();
  return {without_line_directives(source_.text), source_.text, info(), source_.included};
}

// For a variable "length" on PoCL, only the calls of the built-in function are still renamed:
//
//   #undef length
//   #define length(...) _cl_length(__VA_ARGS__)
SourceView ParsedSource::view_of(const std::string& emitted) const {
  std::string text = no_warnings + undefining(source_.option_macros);
  for (const std::string& name : renamed_data(unit_, source_.runtime))
    text += "#undef " + name + "\n#define " + name + "(...) " + source_.runtime.defined().at(name) +
            "(__VA_ARGS__)\n";
  text +=
      emitted + "\n" + line_directive("<cldbg>", 1) + layout_checks(unit_, CheckedVariables::all);
  return {text, "", info(), source_.included};
}

} // namespace cldbg
