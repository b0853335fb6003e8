#include "lib/opencl/clc/macros.hpp"

#include "lib/opencl/clc/syntax.hpp"
#include "lib/opencl/clc/value.hpp"

#include <algorithm>
#include <deque>
#include <fmt/core.h>
#include <map>
#include <set>

namespace cldbg::clc {
namespace {

constexpr std::size_t max_expansion_steps = 50 * max_tokens;

struct Macro {
  std::string name;
  bool takes_arguments = false;
  bool is_variadic = false; // Its last parameter takes the remaining arguments.
  Tokens parameters;
  Tokens body;
};

Macro read_macro(const std::string& name, std::string_view definition) {
  const std::size_t name_end = std::string_view("#define ").size() + name.size();
  std::string_view rest = definition.substr(std::min(name_end, definition.size()));
  Macro macro{.name = name, .takes_arguments = rest.starts_with('(')};
  if (macro.takes_arguments) {
    const std::string_view list = rest.substr(0, rest.find(')')).substr(1);
    rest.remove_prefix(std::min(list.size() + 2, rest.size()));
    bool has_name = false;
    for (const std::string& token : tokenize(list)) {
      macro.is_variadic |= token == "...";
      if (token == "..." && !has_name)
        macro.parameters.emplace_back("__VA_ARGS__");
      has_name = is_identifier(token);
      if (has_name)
        macro.parameters.push_back(token);
    }
  }
  macro.body = tokenize(rest);
  return macro;
}

// A token, with the macros that it came from. Those are not expanded in it again.
struct TracedToken {
  std::string text; // Empty in the place of an empty argument beside "##".
  std::set<std::string> origins;
};
using TracedTokens = std::deque<TracedToken>;

TracedToken stringized(const TracedTokens& argument) {
  std::string text;
  for (const TracedToken& token : argument) {
    text += text.empty() ? "" : " ";
    for (const char letter : token.text)
      text += letter == '"' || letter == '\\' ? std::string{'\\', letter} : std::string{letter};
  }
  return {'"' + text + '"', {}};
}

// Takes "(A, B)" off the front of INPUT, but for the closing parenthesis.
std::vector<TracedTokens> take_arguments(const Macro& macro, TracedTokens& input) {
  std::vector<TracedTokens> arguments(1);
  int depth = 0;
  for (input.pop_front(); !input.empty() && (depth > 0 || input[0].text != ")");
       input.pop_front()) {
    depth += (input[0].text == "(") - (input[0].text == ")");
    const bool takes_rest = macro.is_variadic && arguments.size() == macro.parameters.size();
    if (input[0].text == "," && depth == 0 && !takes_rest)
      arguments.emplace_back();
    else
      arguments.back().push_back(std::move(input[0]));
  }
  if (input.empty())
    throw Invalid("the arguments of the macro " + macro.name + " have no end");
  if (macro.is_variadic && arguments.size() + 1 == macro.parameters.size())
    arguments.emplace_back();
  if (macro.parameters.empty() && arguments.size() == 1 && arguments[0].empty())
    arguments.clear();
  if (arguments.size() != macro.parameters.size())
    throw Invalid(fmt::format("the macro {} is given {} arguments in place of {}", macro.name,
                              arguments.size(), macro.parameters.size()));
  return arguments;
}

void paste(TracedToken& left, const std::string& right) {
  left.text += right;
  if (!left.text.empty() && token_length(left.text) != left.text.size())
    throw Invalid("## makes no token of " + left.text);
}

class Expander {
public:
  explicit Expander(const MacroLookup& lookup) : lookup_(lookup) {}

  TracedTokens expand(TracedTokens input) {
    if (++depth_ > max_nesting)
      throw Invalid(fmt::format("its macros are nested more than {} deep", max_nesting));
    TracedTokens output;
    while (!input.empty()) {
      TracedToken token = std::move(input.front());
      input.pop_front();
      const Macro* macro = token.origins.contains(token.text) ? nullptr : find(token.text);
      if (macro && (!macro->takes_arguments || (!input.empty() && input[0].text == "(")))
        replace(*macro, std::move(token.origins), input);
      else
        output.push_back(std::move(token));
    }
    --depth_;
    return output;
  }

private:
  const Macro* find(const std::string& name) {
    if (!is_identifier(name))
      return nullptr;
    const auto [known, is_new] = macros_.try_emplace(name);
    if (const auto definition = is_new ? lookup_(name) : std::nullopt)
      known->second = read_macro(name, *definition);
    return known->second ? &*known->second : nullptr;
  }

  // Puts the macro's text at the front of INPUT, in the place of its arguments.
  void replace(const Macro& macro, std::set<std::string> origins, TracedTokens& input) {
    std::vector<TracedTokens> arguments;
    if (macro.takes_arguments) {
      arguments = take_arguments(macro, input);
      std::erase_if(origins, [&](const auto& name) { return !input[0].origins.contains(name); });
      input.pop_front();
    }
    origins.insert(macro.name);
    TracedTokens text = substitute(macro, arguments);
    std::erase_if(text, [](const TracedToken& token) { return token.text.empty(); });
    for (TracedToken& token : text)
      token.origins.insert(origins.begin(), origins.end());
    input.insert(input.begin(), text.begin(), text.end());
  }

  TracedTokens substitute(const Macro& macro, const std::vector<TracedTokens>& arguments) {
    const Tokens& body = macro.body;
    const auto argument_at = [&](std::size_t at) -> const TracedTokens* {
      const auto found = std::ranges::find(macro.parameters, at < body.size() ? body[at] : "");
      return found == macro.parameters.end() ? nullptr
                                             : &arguments[found - macro.parameters.begin()];
    };
    TracedTokens text;
    for (std::size_t at = 0; at < body.size(); ++at) {
      const bool is_pasted = body[at] == "##" && !text.empty() && at + 1 < body.size();
      at += is_pasted;
      TracedTokens part = {{body[at], {}}};
      if (body[at] == "#" && argument_at(at + 1))
        part = {stringized(*argument_at(++at))};
      else if (argument_at(at) && (is_pasted || (at + 1 < body.size() && body[at + 1] == "##")))
        part = argument_at(at)->empty() ? TracedTokens(1) : *argument_at(at);
      else if (argument_at(at))
        part = expand(*argument_at(at));
      if (is_pasted)
        paste(text.back(), part[0].text);
      text.insert(text.end(), part.begin() + is_pasted, part.end());
      steps_ += 1 + part.size() + (is_pasted ? text.back().text.size() : 0);
      if (steps_ > max_expansion_steps)
        throw Invalid(fmt::format("its macros make more than {} tokens", max_tokens));
    }
    return text;
  }

  const MacroLookup& lookup_;
  std::map<std::string, std::optional<Macro>> macros_;
  std::size_t steps_ = 0;
  int depth_ = 0;
};

} // namespace

const std::map<std::string, std::string, std::less<>>& standard_macros() {
  static const auto table = [] {
    // clang-format off
    std::map<std::string, std::string, std::less<>> macros = {
        {"NULL", "((void*)0)"}, {"CHAR_BIT", "8"},
        {"CHAR_MAX", "127"}, {"CHAR_MIN", "(-128)"}, {"UCHAR_MAX", "255"},
        {"SCHAR_MAX", "127"}, {"SCHAR_MIN", "(-128)"},
        {"SHRT_MAX", "32767"}, {"SHRT_MIN", "(-32768)"}, {"USHRT_MAX", "65535"},
        {"INT_MAX", "0x7fffffff"}, {"INT_MIN", "(-INT_MAX - 1)"}, {"UINT_MAX", "0xffffffff"},
        {"LONG_MAX", "0x7fffffffffffffffL"}, {"LONG_MIN", "(-LONG_MAX - 1)"},
        {"ULONG_MAX", "0xffffffffffffffffUL"},
        {"INFINITY", "as_float(0x7f800000)"}, {"NAN", "as_float(0x7fffffff)"},
        {"HUGE_VALF", "INFINITY"}, {"HUGE_VAL", "((double)INFINITY)"}, {"MAXFLOAT", "FLT_MAX"},
        {"FLT_MAX", "0x1.fffffep127f"}, {"FLT_MIN", "0x1p-126f"}, {"FLT_EPSILON", "0x1p-23f"},
        {"FLT_DIG", "6"}, {"FLT_MANT_DIG", "24"}, {"FLT_RADIX", "2"},
        {"FLT_MAX_10_EXP", "38"}, {"FLT_MIN_10_EXP", "(-37)"},
        {"DBL_MAX_10_EXP", "308"}, {"DBL_MIN_10_EXP", "(-307)"}, {"DBL_RADIX", "2"},
        {"HALF_MAX_10_EXP", "4"}, {"HALF_MIN_10_EXP", "(-4)"}, {"HALF_RADIX", "2"},
        {"HALF_MAX_EXP", "16"}, {"HALF_MIN_EXP", "(-13)"},
        {"HALF_DIG", "3"}, {"HALF_MANT_DIG", "11"},
        {"FLT_MAX_EXP", "128"}, {"FLT_MIN_EXP", "(-125)"},
        {"DBL_MAX", "0x1.fffffffffffffp1023"}, {"DBL_MIN", "0x1p-1022"},
        {"DBL_EPSILON", "0x1p-52"}, {"DBL_DIG", "15"}, {"DBL_MANT_DIG", "53"},
        {"DBL_MAX_EXP", "1024"}, {"DBL_MIN_EXP", "(-1021)"},
        {"HALF_MAX", "0x1.ffcp15h"}, {"HALF_MIN", "0x1p-14h"}, {"HALF_EPSILON", "0x1p-10h"}};
    const std::pair<std::string, std::string> constants[] = {
        {"M_E", "2.718281828459045235"}, {"M_LOG2E", "1.442695040888963407"},
        {"M_LOG10E", "0.4342944819032518277"}, {"M_LN2", "0.6931471805599453094"},
        {"M_LN10", "2.302585092994045684"}, {"M_PI", "3.141592653589793238"},
        {"M_PI_2", "1.570796326794896619"}, {"M_PI_4", "0.7853981633974483096"},
        {"M_1_PI", "0.3183098861837906715"}, {"M_2_PI", "0.6366197723675813431"},
        {"M_2_SQRTPI", "1.128379167095512574"}, {"M_SQRT2", "1.414213562373095049"},
        {"M_SQRT1_2", "0.7071067811865475244"}};
    // clang-format on
    for (const auto& [name, digits] : constants)
      macros.insert({{name, digits}, {name + "_F", digits + "f"}, {name + "_H", digits + "h"}});
    return macros;
  }();
  return table;
}

MacroLookup with_standard_macros(MacroLookup lookup) {
  return [own = std::move(lookup)](const std::string& name) {
    std::optional<std::string> definition = own(name);
    if (definition && definition->find('$') != std::string::npos)
      throw Invalid("the macro " + name + " has a $, by which it could call a function of gdb's");
    const auto standard = standard_macros().find(name);
    if (!definition && standard != standard_macros().end())
      definition = "#define " + name + " " + standard->second;
    return definition;
  };
}

Tokens expand_macros(const Tokens& tokens, const MacroLookup& lookup) {
  if (tokens.size() > max_tokens)
    throw Invalid(fmt::format("it has more than {} tokens", max_tokens));
  TracedTokens input;
  for (const std::string& token : tokens)
    input.push_back({token, {}});
  Tokens output;
  for (TracedToken& token : Expander(lookup).expand(std::move(input)))
    output.push_back(std::move(token.text));
  return output;
}

} // namespace cldbg::clc
