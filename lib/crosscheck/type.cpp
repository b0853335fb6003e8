#include "lib/crosscheck/type.hpp"

#include <map>

namespace cldbg::crosscheck {
namespace {

struct ElementFacts {
  const char* name;
  int size;
  bool is_signed_integer;
  std::vector<std::string> other_spellings;
};

const ElementFacts& facts(Element scalar) {
  static const ElementFacts table[] = {
      {"bool", 1, false, {}},
      {"char", 1, true, {"signed char"}},
      {"uchar", 1, false, {"unsigned char"}},
      {"short", 2, true, {"short int", "signed short"}},
      {"ushort", 2, false, {"unsigned short", "unsigned short int"}},
      {"int", 4, true, {"signed", "signed int"}},
      {"uint", 4, false, {"unsigned", "unsigned int"}},
      {"long", 8, true, {"long int", "signed long"}},
      {"ulong", 8, false, {"unsigned long", "unsigned long int"}},
      {"half", 2, false, {}},
      {"float", 4, false, {}},
      {"double", 8, false, {}},
  };
  return table[static_cast<int>(scalar)];
}

} // namespace

bool Type::is_signed_integer() const {
  return facts(scalar).is_signed_integer;
}

int Type::element_size() const {
  return facts(scalar).size;
}

std::string Type::name() const {
  return facts(scalar).name + (is_vector() ? std::to_string(width) : "");
}

bool Features::has(Type type) const {
  return (type.scalar != Element::f16 || fp16) && (type.scalar != Element::f64 || fp64);
}

std::vector<Type> all_types(Features features) {
  std::vector<Type> types = {{Element::boolean, 1}};
  for (int rank = static_cast<int>(Element::i8); rank <= static_cast<int>(Element::f64); ++rank) {
    const Type element{static_cast<Element>(rank), 1};
    if (!features.has(element))
      continue;
    types.push_back(element);
    for (const int width : vector_widths)
      types.push_back({element.scalar, width});
  }
  return types;
}

std::vector<std::string> spellings(Type type) {
  std::vector<std::string> all = {type.name()};
  if (type.is_vector())
    return all;
  const auto& others = facts(type.scalar).other_spellings;
  all.insert(all.end(), others.begin(), others.end());
  if (type == size_type)
    all.insert(all.end(), {"size_t", "uintptr_t"});
  if (type == difference_type)
    all.insert(all.end(), {"ptrdiff_t", "intptr_t"});
  return all;
}

std::optional<Type> find_type(std::string_view spelling) {
  static const auto by_spelling = [] {
    std::map<std::string, Type, std::less<>> table;
    for (const Type type : all_types({true, true}))
      for (const auto& text : spellings(type))
        table[text] = type;
    return table;
  }();
  const auto found = by_spelling.find(spelling);
  return found == by_spelling.end() ? std::nullopt : std::optional(found->second);
}

Type truth_type(Type operands) {
  if (!operands.is_vector())
    return int_type;
  Type truth{Element::i8, operands.width};
  for (const Element scalar : {Element::i16, Element::i32, Element::i64})
    if (facts(scalar).size == operands.element_size())
      truth.scalar = scalar;
  return truth;
}

} // namespace cldbg::crosscheck
