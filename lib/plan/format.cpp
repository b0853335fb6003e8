#include "lib/plan/plan.hpp"

namespace cldbg {
namespace {

void append_field(std::string& text, std::string_view field) {
  constexpr std::string_view special = "\\\t\n\r";
  constexpr std::string_view spelling = "\\tnr";
  text += '\t';
  for (const char letter : field) {
    const auto at = special.find(letter);
    if (at != std::string_view::npos)
      text += '\\';
    text += at != std::string_view::npos ? spelling[at] : letter;
  }
}

} // namespace

std::string format_plan(const Plan& plan) {
  std::string text = "cldbg-plan\t1\n";
  for (const auto& check : plan) {
    text += check.kind;
    append_field(text, std::to_string(check.line));
    append_field(text, check.name);
    for (const auto& field : check.fields)
      append_field(text, field);
    text += '\n';
  }
  return text;
}

} // namespace cldbg
