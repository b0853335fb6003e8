#include "lib/opencl/binary/dwarf_types.hpp"

#include "lib/opencl/binary/byte_reader.hpp"
#include "lib/opencl/binary/dwarf_module.hpp"
#include "lib/opencl/clc/type.hpp"

#include <dwarf.h>

namespace cldbg {
namespace {

constexpr int max_type_depth = 64; // In a damaged file, a type may refer to itself.

// Zero if it is not said.
Dwarf_Word length_of(Dwarf_Die range) {
  return dwarf_hasattr(&range, DW_AT_upper_bound) ? number_in(range, DW_AT_upper_bound) + 1
                                                  : number_in(range, DW_AT_count);
}

std::string dimensions_of(Dwarf_Die* array) {
  const bool is_vector = dwarf_hasattr(array, DW_AT_GNU_vector);
  std::string text;
  for (const Dwarf_Die& range : children_of(*array)) {
    const std::string count = length_of(range) > 0 ? std::to_string(length_of(range)) : "";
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

std::string base_type_name(Dwarf_Word encoding, std::size_t size) {
  if (encoding == DW_ATE_boolean)
    return "bool";
  const bool is_signed = encoding == DW_ATE_signed || encoding == DW_ATE_signed_char;
  for (const clc::Type type : clc::all_types({.fp16 = true, .fp64 = true}))
    if (!type.is_vector() && !type.is_bool() && size_of(type.scalar) == size &&
        type.is_float() == (encoding == DW_ATE_float) && type.is_signed_integer() == is_signed)
      return type.name();
  return "unknown";
}

SourceType described_layout(Dwarf_Die entry, int depth) {
  Dwarf_Attribute attribute;
  Dwarf_Die type;
  if (depth > max_type_depth ||
      !dwarf_formref_die(dwarf_attr_integrate(&entry, DW_AT_type, &attribute), &type) ||
      dwarf_peel_type(&type, &type) != 0)
    return {};
  SourceType layout{.size = number_in(type, DW_AT_byte_size)};
  switch (const int tag = dwarf_tag(&type)) {
  case DW_TAG_base_type:
    layout.name = base_type_name(number_in(type, DW_AT_encoding), layout.size);
    [[fallthrough]];
  case DW_TAG_enumeration_type:
    layout.kind = SourceType::Kind::scalar;
    return layout;
  case DW_TAG_pointer_type:
    return {.kind = SourceType::Kind::pointer, .size = sizeof(void*)};
  case DW_TAG_structure_type:
  case DW_TAG_union_type:
    layout.kind =
        tag == DW_TAG_union_type ? SourceType::Kind::union_type : SourceType::Kind::structure;
    for (Dwarf_Die member : children_of(type))
      if (dwarf_tag(&member) == DW_TAG_member)
        layout.parts.emplace_back(described_layout(member, depth + 1)).member_offset =
            number_in(member, DW_AT_data_member_location);
    return layout;
  case DW_TAG_array_type: {
    const SourceType::Kind kind =
        dwarf_hasattr(&type, DW_AT_GNU_vector) ? SourceType::Kind::vector : SourceType::Kind::array;
    const std::vector<Dwarf_Die> ranges = children_of(type);
    layout = described_layout(type, depth + 1);
    for (auto range = ranges.rbegin(); range != ranges.rend(); ++range) {
      const std::size_t count = length_of(*range);
      const std::size_t room = kind == SourceType::Kind::vector && count == 3 ? 4 : count;
      layout = {.kind = kind, .size = room * layout.size, .count = count, .parts = {layout}};
    }
    return layout;
  }
  default:
    return layout;
  }
}

} // namespace

SourceType type_layout_of(Dwarf_Die entry) {
  return described_layout(entry, 0);
}

std::string type_name_of(Dwarf_Die* entry) {
  return spell(entry, 0);
}

} // namespace cldbg
