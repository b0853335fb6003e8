#include "lib/opencl/clc/type.hpp"

#include <map>

namespace cldbg::clc {
namespace {

constexpr std::pair<Scalar, const char*> other_spellings[] = {
    {Scalar::i8, "signed char"},
    {Scalar::u8, "unsigned char"},
    {Scalar::i16, "short int"},
    {Scalar::i16, "signed short"},
    {Scalar::u16, "unsigned short"},
    {Scalar::u16, "unsigned short int"},
    {Scalar::i32, "signed"},
    {Scalar::i32, "signed int"},
    {Scalar::u32, "unsigned"},
    {Scalar::u32, "unsigned int"},
    {Scalar::i64, "long int"},
    {Scalar::i64, "signed long"},
    {Scalar::u64, "unsigned long"},
    {Scalar::u64, "unsigned long int"},
    {size_type.scalar, "size_t"},
    {size_type.scalar, "uintptr_t"},
    {difference_type.scalar, "ptrdiff_t"},
    {difference_type.scalar, "intptr_t"},
};

} // namespace

std::string Type::name() const {
  return std::string(name_of(scalar)) + (is_vector() ? std::to_string(width) : "");
}

bool Features::has(Type type) const {
  return (type.scalar != Scalar::f16 || fp16) && (type.scalar != Scalar::f64 || fp64);
}

std::vector<Type> all_types(Features features) {
  std::vector<Type> types = {{Scalar::boolean, 1}};
  for (int rank = static_cast<int>(Scalar::i8); rank <= static_cast<int>(Scalar::f64); ++rank) {
    const Type element{static_cast<Scalar>(rank), 1};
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
  for (const auto& [scalar, spelling] : other_spellings)
    if (type == Type{scalar, 1})
      all.emplace_back(spelling);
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

std::optional<Type> find_data_type(std::string_view name) {
  const auto type = find_type(name);
  return type && !type->is_bool() && type->name() == name ? type : std::nullopt;
}

Type truth_type(Type operands) {
  if (!operands.is_vector())
    return int_type;
  Type truth{Scalar::i8, operands.width};
  for (const Scalar scalar : {Scalar::i16, Scalar::i32, Scalar::i64})
    if (size_of(scalar) == size_of(operands.scalar))
      truth.scalar = scalar;
  return truth;
}

} // namespace cldbg::clc
