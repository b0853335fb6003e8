#include "lib/debug/skeleton/types.hpp"

#include "lib/debug/skeleton/macros.hpp"
#include "lib/observe/recording/archive.hpp"
#include "lib/opencl/clc/type.hpp"

#include <dwarf.h>

namespace cldbg::skeleton {
namespace {

using recording::DeclaredType;
using recording::Id;
using recording::none;
using TypeKind = DeclaredType::Kind;

// gdb follows a chain of types by recursion.
constexpr unsigned deepest_type = 256;

struct Selector {
  std::string name;
  int first_lane = 0, width = 1;
};

std::vector<Selector> selectors_of(int width) {
  std::vector<Selector> selectors;
  const auto add_lanes = [&](const std::string& prefix, std::string_view letters, int first) {
    for (int lane = first; lane < width; ++lane)
      selectors.push_back({prefix + letters[lane], lane});
  };
  if (width <= 4) {
    for (const std::string_view letters : {"xyzw", "rgba"})
      add_lanes("", letters, 0);
    for (int lane = 0; width > 2 && lane + 1 < width; ++lane)
      selectors.push_back({std::string("xyzw").substr(lane, 2), lane, 2});
  }
  add_lanes("s", "0123456789abcdef", 0);
  add_lanes("s", "0123456789ABCDEF", 10);
  const int half = (width + 1) / 2;
  selectors.insert(selectors.end(), {{"lo", 0, half}, {"hi", half, half}});
  return selectors;
}

unsigned encoding_of(clc::Type scalar) {
  if (scalar.is_bool())
    return DW_ATE_boolean;
  if (scalar.is_float())
    return DW_ATE_float;
  if (scalar.size() == 1)
    return scalar.is_signed_integer() ? DW_ATE_signed_char : DW_ATE_unsigned_char;
  return scalar.is_signed_integer() ? DW_ATE_signed : DW_ATE_unsigned;
}

Entries::Attributes member(const std::string& name, Entries::Label type, std::uint64_t offset) {
  return {Entries::identifier(name), Entries::type(type),
          Entries::number(DW_AT_data_member_location, offset)};
}

Entries::Attribute byte_size(std::uint64_t size) {
  return Entries::number(DW_AT_byte_size, size);
}

} // namespace

Types::Types(const recording::Index& index, Entries& entries)
    : index_(index), entries_(entries), unguarded_(unguarded_typedefs(index)) {
  add_built_ins();
  measure();
  for (const DeclaredType& type : index.declared_types) {
    if (type.kind == TypeKind::definition)
      labels_.push_back(labels_[type.target]);
    else if (type.kind != TypeKind::built_in)
      labels_.push_back(entries.new_label());
    else if (const auto known = clc::find_type(type.name))
      labels_.push_back(built_ins_.at(built_ins_.contains(type.name) ? type.name : known->name()));
    else
      labels_.push_back(type.size ? add_bytes(type.size) : Entries::no_label);
  }
}

void Types::add_built_ins() {
  const auto add_name = [&](const std::string& name, Label target) {
    built_ins_[name] = entries_.new_label();
    entries_.add(DW_TAG_typedef, {Entries::identifier(name), Entries::type(target)},
                 built_ins_[name]);
  };
  const auto types = clc::all_types({.fp16 = true, .fp64 = true});
  for (const clc::Type type : types) {
    const Label self = entries_.new_label();
    const std::string name = type.name();
    if (type.is_vector()) {
      entries_.open(DW_TAG_structure_type,
                    {Entries::identifier(name + "_selectors"), byte_size(type.size())}, self);
      for (const Selector& it : selectors_of(type.width))
        entries_.add(DW_TAG_member,
                     member(it.name, built_ins_.at(clc::Type{type.scalar, it.width}.name()),
                            std::uint64_t{1} * it.first_lane * type.element_size()));
      entries_.close();
      add_name(name, self);
      continue;
    }
    const std::string in_c = name[0] == 'u' ? "unsigned " + name.substr(1) : name;
    entries_.add(DW_TAG_base_type,
                 {Entries::text(DW_AT_name, in_c), byte_size(type.size()),
                  Entries::number(DW_AT_encoding, encoding_of(type))},
                 built_ins_[in_c] = self);
    if (in_c != name)
      add_name(name, self);
  }
  for (const char* name : {"size_t", "ptrdiff_t", "intptr_t", "uintptr_t"})
    if (const auto type = clc::find_type(name))
      add_name(name, built_ins_.at(type->name()));
}

void Types::measure() {
  std::vector<unsigned> depths;
  for (const DeclaredType& type : index_.declared_types) {
    if (type.kind == TypeKind::definition)
      definitions_.try_emplace(type.target, depths.size());
    depths.push_back(type.target == none ? 0 : depths[type.target] + 1);
    if (depths.back() > deepest_type)
      throw recording::damaged_recording("a type is nested too deeply");
  }
}

// Only the definitions BEFORE that place in the list count, so that no struct can hold itself.
std::optional<std::uint64_t> Types::size_of(Id id, Id before) const {
  if (id == none)
    return std::nullopt;
  const DeclaredType& type = index_.declared_types[id];
  switch (type.kind) {
  case TypeKind::built_in: {
    const auto known = clc::find_type(type.name);
    return known ? known->size() : type.size;
  }
  case TypeKind::pointer:
    return recording::pointer_size;
  case TypeKind::array: {
    const auto element = size_of(type.target, before);
    return element ? std::optional(*element * type.size) : std::nullopt;
  }
  case TypeKind::structure:
  case TypeKind::union_type: {
    const auto found = definitions_.find(id);
    if (found == definitions_.end() || found->second >= before)
      return std::nullopt;
    return index_.declared_types[found->second].size;
  }
  default:
    return size_of(type.target, before);
  }
}

Types::Label Types::add_pointer(Label target, Label self) {
  entries_.add(DW_TAG_pointer_type, {Entries::type(target), byte_size(recording::pointer_size)},
               self);
  return self;
}

Types::Label Types::add_array(Label element, std::uint64_t count, Label self) {
  entries_.open(DW_TAG_array_type, {Entries::type(element)}, self);
  entries_.add(DW_TAG_subrange_type, {Entries::number(DW_AT_count, count)});
  entries_.close();
  return self;
}

Types::Label Types::add_bytes(std::uint64_t size) {
  const Label bytes = add_array(built_ins_.at("uchar"), size, entries_.new_label());
  const Label self = entries_.new_label();
  entries_.open(DW_TAG_structure_type, {byte_size(size)}, self);
  entries_.add(DW_TAG_member, member("bytes", bytes, 0));
  entries_.close();
  return self;
}

Types::Label Types::of_object(Id declared, std::uint64_t size) {
  return size_of(declared, none) == size ? labels_[declared] : add_bytes(size);
}

Types::Label Types::of_variable(const recording::Region& variable) {
  if (variable.size == 0) {
    const Label self = entries_.new_label();
    entries_.add(DW_TAG_structure_type,
                 {Entries::identifier(index_.types[variable.type].name), byte_size(0)}, self);
    return self;
  }
  // A parameter that is written as an array is a pointer.
  const bool is_parameter = variable.role == recording::Region::Role::parameter;
  for (Id id = variable.declared_type; is_parameter && id != none;) {
    const DeclaredType& type = index_.declared_types[id];
    if (type.kind == TypeKind::array)
      return add_pointer(labels_[type.target], entries_.new_label());
    id = type.kind == TypeKind::pointer ? none : type.target;
  }
  return of_object(variable.declared_type, variable.size);
}

void Types::add_members(unsigned tag, const DeclaredType& named, Id id) {
  const auto found = definitions_.find(id);
  if (found == definitions_.end())
    return entries_.add(tag, {Entries::identifier(named.name), Entries::flag(DW_AT_declaration)},
                        labels_[id]);
  const DeclaredType& definition = index_.declared_types[found->second];
  std::vector<Entries::Attributes> members;
  for (const DeclaredType::Member& it : definition.members) {
    if (it.value > definition.size || it.size > definition.size - it.value)
      throw recording::damaged_recording("a member lies outside its struct");
    const bool fits = size_of(it.type, found->second) == it.size;
    members.push_back(member(it.name, fits ? labels_[it.type] : add_bytes(it.size), it.value));
  }
  entries_.open(tag, {Entries::identifier(named.name), byte_size(definition.size)}, labels_[id]);
  for (const Entries::Attributes& attributes : members)
    entries_.add(DW_TAG_member, attributes);
  entries_.close();
}

void Types::add_declared(Id id) {
  const DeclaredType& type = index_.declared_types[id];
  const Label self = labels_[id];
  const Label target = type.target == none ? Entries::no_label : labels_[type.target];
  switch (type.kind) {
  case TypeKind::pointer:
    add_pointer(target, self);
    break;
  case TypeKind::array:
    add_array(target, type.size, self);
    break;
  case TypeKind::constant:
    return entries_.add(DW_TAG_const_type, {Entries::type(target)}, self);
  case TypeKind::changing:
    return entries_.add(DW_TAG_volatile_type, {Entries::type(target)}, self);
  case TypeKind::restricted:
    return entries_.add(DW_TAG_restrict_type, {Entries::type(target)}, self);
  case TypeKind::alias:
    return entries_.add(DW_TAG_typedef, {Entries::identifier(type.name), Entries::type(target)},
                        self);
  case TypeKind::enumeration:
    entries_.open(DW_TAG_enumeration_type,
                  {Entries::identifier(type.name), Entries::type(target),
                   byte_size(size_of(id, none).value_or(0))},
                  self);
    for (const DeclaredType::Member& it : type.members)
      entries_.add(DW_TAG_enumerator, {Entries::identifier(it.name),
                                       {DW_AT_const_value, DW_FORM_sdata,
                                        signed_number(enumerator_value(type, it.value))}});
    return entries_.close();
  case TypeKind::structure:
    return add_members(DW_TAG_structure_type, type, id);
  case TypeKind::union_type:
    return add_members(DW_TAG_union_type, type, id);
  case TypeKind::built_in:
  case TypeKind::definition:
    break;
  }
}

// The index has an enumerator's bits, of which the highest may be a sign.
std::int64_t Types::enumerator_value(const DeclaredType& enumeration, std::uint64_t bits) const {
  const DeclaredType* base = &enumeration;
  while (base->target != none)
    base = &index_.declared_types[base->target];
  const auto type = clc::find_type(base->name);
  const int spare = type && type->is_signed_integer() ? 64 - type->element_bits() : 0;
  return static_cast<std::int64_t>(bits << spare) >> spare;
}

// gdb takes no name from a block without code, but follows references into it.
void Types::add_all() {
  entries_.open(DW_TAG_lexical_block,
                {Entries::start_of_code(0), Entries::number(DW_AT_high_pc, 0)});
  for (Id id = 0; id < labels_.size(); ++id)
    if (index_.declared_types[id].scope.end != 0 || unguarded_.contains(id))
      add_declared(id);
  entries_.close();
  for (Id id = 0; id < labels_.size(); ++id)
    if (index_.declared_types[id].scope.end == 0)
      declare(id);
}

void Types::declare(Id id) {
  if (unguarded_.contains(id))
    entries_.add(DW_TAG_variable,
                 {Entries::identifier(index_.declared_types[id].name), Entries::type(labels_[id])});
  else
    add_declared(id);
}

} // namespace cldbg::skeleton
