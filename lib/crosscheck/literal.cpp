#include "lib/crosscheck/literal.hpp"

#include <cerrno>
#include <cmath>
#include <cstdlib>

namespace cldbg::crosscheck {
namespace {

std::string lower_case(std::string text) {
  for (char& letter : text)
    letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return text;
}

bool is_floating(const std::string& text) {
  const auto lower = lower_case(text);
  return lower.find_first_of(lower.starts_with("0x") ? ".p" : ".e") != std::string::npos;
}

// The first type that the suffix and base allow, and that holds the number.
Value integer_literal(const std::string& text) {
  char* end = nullptr;
  errno = 0;
  const Integer number = std::strtoull(text.c_str(), &end, 0);
  const auto suffix = lower_case(end);
  const bool is_unsigned = suffix == "u" || suffix == "ul" || suffix == "lu";
  if (errno == 0 && (suffix.empty() || suffix == "l" || is_unsigned))
    for (const Element scalar : {Element::i32, Element::u32, Element::i64, Element::u64}) {
      const Type type{scalar, 1};
      const bool sign_fits =
          type.is_signed_integer() ? !is_unsigned : is_unsigned || text[0] == '0';
      const bool size_fits = type.size() == 8 || suffix.find('l') == std::string::npos;
      if (sign_fits && size_fits && number <= greatest(type))
        return integer_value(type, number);
    }
  throw Invalid("no type holds " + text);
}

Value floating_literal(const std::string& text) {
  char* end = nullptr;
  double number = std::strtod(text.c_str(), &end);
  const auto suffix = lower_case(end);
  if (!suffix.empty() && suffix != "f" && suffix != "h")
    throw Invalid("no type holds " + text);
  const Type type{suffix.empty() ? Element::f64 : suffix == "f" ? Element::f32 : Element::f16, 1};
  round_to(number, type); // Refuses what is too small.
  number = suffix == "f" ? std::strtof(text.c_str(), nullptr) : round_to(number, type);
  if (std::isinf(number))
    throw Undefined(type.name() + " cannot hold " + text);
  return {type, {{.real = number}}};
}

Value character_literal(const std::string& text) {
  const std::string inside = text.substr(1, text.size() - 2);
  const std::string_view escapes = "abfnrtv\\'\"?", meanings = "\a\b\f\n\r\t\v\\'\"?";
  long code = -1;
  if (inside.size() == 1) {
    code = static_cast<unsigned char>(inside[0]);
  } else if (inside.size() == 2 && inside[0] == '\\' && escapes.find(inside[1]) != escapes.npos) {
    code = meanings[escapes.find(inside[1])];
  } else if (inside.starts_with('\\') && inside.size() <= 4) {
    const bool is_hex = inside[1] == 'x';
    char* end = nullptr;
    code = std::strtol(inside.c_str() + 1 + is_hex, &end, is_hex ? 16 : 8);
    code = *end ? -1 : code;
  }
  if (code < 0 || code > 255)
    throw Invalid(text + " is not one character");
  return integer_value(int_type, wrap(code, {Element::i8}));
}

} // namespace

Value literal_value(const std::string& text) {
  if (text == "true" || text == "false")
    return integer_value({Element::boolean}, text == "true");
  if (text.starts_with('\''))
    return character_literal(text);
  return is_floating(text) ? floating_literal(text) : integer_literal(text);
}

std::string literal_family(const std::string& text) {
  if (text == "true" || text == "false")
    return "bool-literal";
  if (text.starts_with('\''))
    return "character-literal";
  return is_floating(text) ? "float-literal" : "integer-literal";
}

} // namespace cldbg::crosscheck
