#include "lib/opencl/source/inspect/runtime_names.hpp"

#include "lib/opencl/source/inspect/source_lines.hpp"

namespace cldbg {
namespace {

bool is_about_macro(const BuildOption& option) {
  return option.kind == BuildOption::Kind::define || option.kind == BuildOption::Kind::undefine;
}

bool is_integer_expression(const std::string& text) {
  const bool has_exponent =
      text.find_first_of("xX") == text.npos && text.find_first_of("eE") != text.npos;
  return !text.empty() && names_in(text).empty() && !has_exponent &&
         text.find_first_of(".pP\"") == text.npos;
}

// "#define N 4" for "-D N=4".
std::string directive_of(const BuildOption& option) {
  std::string text = "#undef " + option.macro_name() + "\n";
  const std::size_t equals = option.value.find('=');
  if (option.kind == BuildOption::Kind::define)
    text += "#define " + option.value.substr(0, equals) + " " +
            (equals == option.value.npos ? "1" : option.value.substr(equals + 1)) + "\n\n";
  return text;
}

} // namespace

RuntimeNames::RuntimeNames(const std::vector<BuildOption>& options, const InspectRequest& request)
    : options_(options), plain_(request, probe_options({})), exceptions_(find_exceptions()),
      with_exceptions_(exceptions_.empty() ? plain_
                                           : RuntimeMacros(request, probe_options(exceptions_))) {
  for (const BuildOption& option : options_)
    if (is_about_macro(option))
      add_mentioned(names_in(option.value));
}

Names RuntimeNames::find_exceptions() const {
  Names names;
  for (const BuildOption& option : options_) {
    const std::string name = option.macro_name();
    const bool has_quotes = option.written.find_first_of("\"'\\") != option.written.npos &&
                            !option.value.starts_with(name + "(");
    if (is_about_macro(option) && plain_.has_runtime() && (has_quotes || plain_.defines(name)))
      names.insert(name);
  }
  return names;
}

// Debug information would show the probe to a debugger, and changes no macro.
std::string RuntimeNames::probe_options(const Names& kept_macros) const {
  const Names without_effect = {"-g", "-w", "-Werror", "-cl-kernel-arg-info"};
  std::string text = "-w";
  for (const BuildOption& option : options_) {
    const bool is_kept = is_about_macro(option) && kept_macros.contains(option.macro_name());
    if (is_kept ||
        (option.kind == BuildOption::Kind::other && !without_effect.contains(option.value)))
      text += " " + option.written;
  }
  return text;
}

void RuntimeNames::add_mentioned(const Names& names) {
  mentioned_.insert(names.begin(), names.end());
}

void RuntimeNames::add_evaluated(const Names& names) {
  add_mentioned(names);
  evaluated_.insert(names.begin(), names.end());
}

void RuntimeNames::require_answers() const {
  plain_.require(mentioned_);
  runtime().require(mentioned_);
}

Names RuntimeNames::option_macros() const {
  Names names;
  for (const BuildOption& option : options_)
    if (option.kind == BuildOption::Kind::define && !plain_.defines(option.macro_name()))
      names.insert(option.macro_name());
  return names;
}

// A macro that expands to itself counts as defined, and stays in the text for the runtime.
std::string RuntimeNames::definition_of(const std::string& name) const {
  std::string expansion = runtime().defined().at(name);
  // The values of these differ between runtimes, and a capture may be run on another.
  const bool is_opaque = name.starts_with("CLK_");
  if (runtime().renames(name) || !(exceptions_.contains(name) || evaluated_.contains(name) ||
                                   (is_integer_expression(expansion) && !is_opaque)))
    return name;
  // Bring back the user's spelling of the built-in functions that it names.
  for (const auto& [function, other] : runtime().defined())
    if (runtime().renames(function) && names_in(expansion).contains(other))
      for (std::size_t at = 0; (at = expansion.find(other, at)) != expansion.npos;)
        expansion.replace(at, other.size(), function);
  return expansion;
}

std::string RuntimeNames::prelude() const {
  std::string text;
  // What Clang defines even with -undef.
  for (const char* name :
       {"__STDC__", "__STDC_HOSTED__", "__STDC_VERSION__", "__STDC_UTF_16__", "__STDC_UTF_32__",
        "__OPENCL_C_VERSION__", "__ENDIAN_LITTLE__", "CL_VERSION_1_0", "CL_VERSION_1_1",
        "CL_VERSION_1_2", "CL_VERSION_2_0", "CL_VERSION_3_0"})
    text += std::string("#undef ") + name + "\n";
  for (const std::string test : compiler_operators)
    text +=
        "#undef " + test + "\n#define " + test + "(name) " + operator_question(test) + "##name\n";
  for (const auto& [name, expansion] : runtime().defined())
    text += "#undef " + name + "\n#define " + name + " " + definition_of(name) + "\n";
  for (const BuildOption& option : options_)
    if (is_about_macro(option) && !exceptions_.contains(option.macro_name()))
      text += directive_of(option);
  return text;
}

} // namespace cldbg
