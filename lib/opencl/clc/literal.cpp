#include "lib/opencl/clc/literal.hpp"

#include <cerrno>
#include <cmath>
#include <cstdlib>

namespace cldbg::clc {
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
  const bool is_binary = lower_case(text).starts_with("0b") && text.size() > 2;
  const Integer number = std::strtoull(text.c_str() + (is_binary ? 2 : 0), &end, is_binary ? 2 : 0);
  const auto suffix = lower_case(end);
  const bool is_unsigned = suffix == "u" || suffix == "ul" || suffix == "lu";
  const bool is_long = suffix == "l" || suffix == "ul" || suffix == "lu";
  const bool is_decimal = text[0] != '0';
  if (errno != 0 || !(suffix.empty() || is_long || is_unsigned))
    throw Invalid("no type holds " + text);
  for (const Scalar scalar : {Scalar::i32, Scalar::u32, Scalar::i64, Scalar::u64}) {
    const Type type{scalar, 1};
    const bool sign_fits = type.is_signed_integer() ? !is_unsigned : is_unsigned || !is_decimal;
    const bool size_fits = type.size() == 8 || !is_long;
    if (sign_fits && size_fits && number <= greatest(type))
      return integer_value(type, number);
  }
  throw Invalid("no type holds " + text);
}

Value floating_literal(const std::string& text) {
  char* end = nullptr;
  const double wide = std::strtod(text.c_str(), &end);
  const auto suffix = lower_case(end);
  Type type{Scalar::f64, 1};
  if (suffix == "f")
    type.scalar = Scalar::f32;
  else if (suffix == "h")
    type.scalar = Scalar::f16;
  else if (!suffix.empty())
    throw Invalid("no type holds " + text);
  double number = round_to(wide, type);
  if (type.scalar == Scalar::f32) // By way of double, it would be rounded twice.
    number = std::strtof(text.c_str(), nullptr);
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
  return integer_value(int_type, wrap(code, {Scalar::i8}));
}

} // namespace

Value literal_value(const std::string& text) {
  if (text == "true" || text == "false")
    return integer_value({Scalar::boolean}, text == "true");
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

} // namespace cldbg::clc
