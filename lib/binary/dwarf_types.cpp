#include "lib/binary/dwarf_types.hpp"

#include "lib/binary/byte_reader.hpp"

#include <dwarf.h>

namespace cldbg {
namespace {

constexpr int max_type_depth = 64; // In a damaged file, a type may refer to itself.

bool read_number(Dwarf_Die* entry, unsigned name, Dwarf_Word& value) {
  Dwarf_Attribute attribute;
  return dwarf_formudata(dwarf_attr(entry, name, &attribute), &value) == 0;
}

std::string dimensions_of(Dwarf_Die* array) {
  const bool is_vector = dwarf_hasattr(array, DW_AT_GNU_vector);
  std::string text;
  Dwarf_Die range;
  for (int status = dwarf_child(array, &range); status == 0;
       status = dwarf_siblingof(&range, &range)) {
    Dwarf_Word number = 0;
    const std::string count = read_number(&range, DW_AT_count, number) ? std::to_string(number)
                              : read_number(&range, DW_AT_upper_bound, number)
                                  ? std::to_string(number + 1)
                                  : "";
    text += is_vector ? count : "[" + count + "]";
  }
  return text;
}

std::string spell(Dwarf_Die* entry, int depth) {
  Dwarf_Attribute attribute;
  Dwarf_Die type;
  if (!dwarf_formref_die(dwarf_attr_integrate(entry, DW_AT_type, &attribute), &type))
    return "void";
  if (depth > max_type_depth)
    return "...";
  const auto qualified = [&](const std::string& qualifier) {
    const std::string inner = spell(&type, depth + 1);
    return inner.ends_with('*') ? inner + qualifier : qualifier + " " + inner;
  };
  const char* own_name = dwarf_diename(&type);
  const std::string name = own_name ? shown(own_name) : "{...}";
  switch (dwarf_tag(&type)) {
  case DW_TAG_pointer_type: {
    const std::string inner = spell(&type, depth + 1);
    return inner + (inner.ends_with('*') ? "*" : " *");
  }
  case DW_TAG_array_type: {
    std::string inner = spell(&type, depth + 1); // The outer dimensions are written first.
    return inner.insert(std::min(inner.find('['), inner.size()), dimensions_of(&type));
  }
  // clang-format off
  case DW_TAG_const_type: return qualified("const");
  case DW_TAG_volatile_type: return qualified("volatile");
  case DW_TAG_restrict_type: return qualified("restrict");
  case DW_TAG_atomic_type: return qualified("_Atomic");
  case DW_TAG_structure_type: return "struct " + name;
  case DW_TAG_union_type: return "union " + name;
  case DW_TAG_enumeration_type: return "enum " + name;
  default: return name;
    // clang-format on
  }
}

} // namespace

std::string type_name_of(Dwarf_Die* entry) {
  return spell(entry, 0);
}

} // namespace cldbg
