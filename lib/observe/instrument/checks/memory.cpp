#include "lib/observe/instrument/checks/memory.hpp"

#include "lib/observe/check/device_state.hpp"
#include "lib/opencl/source/inspect/types.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace cldbg::instrument::checker {
namespace {

using Form = Shadow::Form;

std::string address_text(const std::string& pointer, AddressSpace space) {
  return fmt::format("__cldbg_{}address({})", space == AddressSpace::constant ? "constant_" : "",
                     pointer);
}

std::string in_this_life(std::size_t root) {
  return root == 0 ? "0" : fmt::format("__cldbg_in_this_life({})", root);
}

} // namespace

int ban_on(SiteRole role) {
  return role == SiteRole::write ? checks::note_bans_writes : checks::note_bans_reads;
}

SourceType accessed_type(const Target& target) {
  if (target.lanes.empty())
    return target.type;
  const SourceType& lane = target.type.parts[0];
  const std::size_t count = target.lanes.size();
  if (count == 1)
    return lane;
  return {.kind = SourceType::Kind::vector,
          .name = lane.name + std::to_string(count),
          .size = count * lane.size,
          .count = count,
          .parts = {lane}};
}

Target MemoryCode::variable(CXCursor declaration, CXCursor use) {
  const Shadow& shadow = program_.shadow_of(declaration);
  Target target = {.form = shadow.form,
                   .text = name_of(declaration),
                   .type = shadow.type,
                   .cursor = use,
                   .space = shadow.space,
                   .start = shadow.start,
                   .shift = shadow.shift,
                   .variable = declaration};
  if (shadow.form == Form::variables && program_.follows_values())
    target.shadows.unwritten = shadow.unwritten();
  if (shadow.form == Form::variables && shadow.type.kind == SourceType::Kind::pointer) {
    target.shadows.object = shadow.object();
    target.shadows.at = shadow.at();
  }
  return target;
}

Target MemoryCode::pointed_to(const Value& pointer, CXCursor cursor, const std::string& offset) {
  require_written(pointer, {}, cursor, "uses an uninitialised address or index");
  const Pointee pointee = pointee_of(cursor).value();
  const SourceType type = layout_of(pointee.type, cursor);
  const std::string spelling = take(clang_getTypeSpelling(clang_getCanonicalType(pointee.type)));
  const bool is_pointer =
      clang_getCanonicalType(clang_getCursorType(cursor)).kind == CXType_Pointer;
  const std::string object = code_.hold("__cldbg_object", pointer.object);
  return {.form = Form::memory,
          .text = fmt::format("(*({} + {}))", pointer.text, offset),
          .type = type,
          .cursor = cursor,
          .space = pointee.space,
          .may_be_generic = pointee.space == AddressSpace::private_memory &&
                            (!is_pointer || spelling.find("__generic") != spelling.npos),
          .at = fmt::format("(long)({} + (ulong){} * {})", pointer.at, offset, type.size),
          .start = object + ".shadow",
          .shift = object + ".shift",
          .object = object,
          .alignment = std::max<std::size_t>(type.alignment, 1)};
}

bool MemoryCode::is_listed(AddressSpace space) const {
  return space == AddressSpace::private_memory || program_.lists_roots;
}

// A runtime may move a variable at a barrier unless a pointer leads to it. So its address is listed
// whenever such a pointer is made.
void MemoryCode::list_root(std::size_t root, const std::string& pointer, AddressSpace space,
                           const std::string& object) {
  if (is_listed(space))
    code_.step(fmt::format("__cldbg_start_life({})", root));
  if (program_.lists_roots)
    code_.step(fmt::format("__cldbg_memory->addresses[{0}] = {1}, __cldbg_memory->roots[{0}] = {2}",
                           root, address_text(pointer, space), object));
}

Value MemoryCode::new_root(const std::string& pointer, AddressSpace space, const std::string& size,
                           const std::string& start, const std::string& shift, std::size_t name) {
  const std::size_t root = program_.lists_roots ? program_.add_root() : 0;
  const std::string object = fmt::format("__cldbg_make({}, {}, {}, {}, {}, {})", size, start,
                                         static_cast<int>(space), shift, in_this_life(root), name);
  if (program_.lists_roots)
    list_root(root, pointer, space, object);
  return {.text = pointer, .object = object};
}

Value MemoryCode::argument_root(const std::string& pointer, const std::string& known,
                                const checks::Shadowed& memory) {
  const char* group = memory.space == AddressSpace::local ? "__cldbg_me->group + " : "";
  const std::size_t number = program_.lists_roots ? program_.add_root() : 0;
  Value root = {.text = pointer,
                .object = fmt::format(
                    "__cldbg_make({0}.size, {1}{0}.cells, {2}, {0}.shift, {3}, {4})", known, group,
                    static_cast<int>(memory.space), in_this_life(number), memory.name)};
  if (program_.knows_buffers) {
    root.object = fmt::format("__cldbg_with_note({}, {}.note)", root.object, known);
    root.at = known + ".start";
  }
  if (program_.lists_roots) {
    list_root(number, pointer, memory.space, root.object);
    code_.step(fmt::format("__cldbg_memory->addresses[{}] -= {}", number, root.at));
  }
  return root;
}

Value MemoryCode::address_of(const Target& target, const std::string& text) {
  Value pointer = {.text = text, .object = target.object, .at = target.at};
  if (target.form != Form::memory)
    return {.text = text};
  if (target.object.empty() && clang_Cursor_isNull(target.variable)) // A struct that a call gave.
    return new_root(text, target.space, std::to_string(target.type.size),
                    target.start == "0" ? "0" : target.start + " + " + target.at, "0",
                    program_.name("a temporary", target.type));
  if (target.object.empty()) {
    Shadow& shadow = program_.shadow_of(target.variable);
    const std::string name = name_of(target.variable);
    if (shadow.root == 0)
      shadow.root = program_.add_root();
    pointer.object = fmt::format("__cldbg_make({}, {}, {}, {}, {}, {})", shadow.type.size,
                                 shadow.start, static_cast<int>(shadow.space), shadow.shift,
                                 in_this_life(is_listed(shadow.space) ? shadow.root : 0),
                                 program_.name(name, shadow.type));
    list_root(shadow.root, "&" + name, shadow.space, pointer.object);
  }
  if (!target.parts.empty() && !target.parts.back().is_array)
    pointer.whole_object = pointer.object;
  for (const Target::Part& part : target.parts)
    pointer.object = fmt::format("__cldbg_part({}, {}, {}, {:d}, {})", pointer.object, part.at,
                                 part.size, part.may_start_struct, part.name);
  return pointer;
}

std::size_t MemoryCode::site_of(const Target& target, SiteRole role) {
  return program_.site({.role = role,
                        .bytes = accessed_type(target).size,
                        .place = program_.line_of(target.cursor),
                        .scope = target.scope});
}

void MemoryCode::regain_object(Target& target) {
  target.at = code_.hold("long", target.at);
  if (program_.lists_roots)
    code_.step(fmt::format("__cldbg_regain(__cldbg_me, __cldbg_memory, &{}, &{}, {}, {})",
                           target.object, target.at, address_text("&" + target.text, target.space),
                           static_cast<int>(target.space)));
}

// A compiler loads and stores a whole vector for some of its lanes, so all of it must fit.
std::string MemoryCode::guard(Target& target, SiteRole role, const std::string& size) {
  if ((target.indexes.empty() && target.object.empty()) || target.type.name == "event_t")
    return "";
  const std::size_t site = site_of(target, role);
  std::string valid;
  for (const Target::Index& index : target.indexes)
    valid += fmt::format("__cldbg_has_index({}, {}, {}, {}, {}, {}) && ", index.text, index.count,
                         index.element_size, static_cast<int>(target.space), index.name, site);
  if (target.object.empty())
    return code_.hold("int", valid + "1");
  regain_object(target);
  valid +=
      fmt::format("__cldbg_fits({}, {}, ({}), {}, {}, {})", target.object, target.at, target.text,
                  size.empty() ? std::to_string(target.type.size) : size, target.alignment, site);
  if (target.space == AddressSpace::private_memory)
    valid += fmt::format(" && __cldbg_lives({}, {})", target.object, site);
  require_right(target, role);
  return code_.hold("int", valid);
}

void MemoryCode::require_right(const Target& target, SiteRole role) {
  const bool may_be_buffer = target.may_be_generic || target.space == AddressSpace::global ||
                             target.space == AddressSpace::constant;
  if (!program_.knows_buffers || !may_be_buffer || target.object.empty())
    return;
  code_.step(
      fmt::format("__cldbg_use({}, {}, {})", target.object, ban_on(role), site_of(target, role)));
  if (role == SiteRole::write)
    code_.step(fmt::format("__cldbg_note_written(__cldbg_me, {}.note)", target.object));
}

void MemoryCode::when(const std::string& valid, const std::function<void()>& make) {
  if (valid.empty())
    return make();
  code_.step(valid + " ? " + code_.apart(make) + " : (void)0");
}

Value MemoryCode::load_aggregate(const Target& target, const std::string& valid) {
  if (valid.empty() && target.space == AddressSpace::private_memory)
    return {.text = target.text,
            .marks = target.start == "0" ? "" : target.start + " + " + target.at};
  Value value = {code_.struct_temporary(target.type, target.cursor)};
  const std::string read = code_.apart([&] {
    value.marks = read_aggregate(target);
    code_.set_struct(value.text, target.text, target.cursor);
  });
  if (!value.marks.empty())
    copy_marks(value.marks, {}, target.type.size);
  code_.step(valid.empty()
                 ? read
                 : fmt::format("{} ? {} : __cldbg_set_bytes((__private uchar*)&{}, {}, 0)", valid,
                               read, value.text, target.type.size));
  return value;
}

Value MemoryCode::load(const Target& target, const std::string& valid) {
  const std::string text = target.text + target.selector;
  const SourceType type = accessed_type(target);
  if (target.form == Form::none || type.kind == SourceType::Kind::other)
    return {text};
  if (is_aggregate(type))
    return load_aggregate(target, valid);
  Value value = target.shadows;
  value.text = text;
  value.unwritten = selected_mask(value.unwritten, target.lanes);
  if (target.form == Form::variables && valid.empty())
    return value;

  const bool is_pointer = type.kind == SourceType::Kind::pointer;
  const std::string held_type = is_pointer ? untyped_pointer(type.target_space) : type.name;
  const std::string held = code_.hold(held_type, "0");
  const bool has_mask = program_.follows_values_in(target.space);
  const std::string mask = has_mask ? code_.hold("uint", "0") : "";
  const std::string root = is_pointer ? code_.hold("uint", "0") : "";
  when(valid, [&] {
    if (is_pointer)
      read_root(target, root);
    const std::string unwritten = target.form == Form::memory ? note_read(target) : value.unwritten;
    if (has_mask)
      code_.step(mask + " = " + or_zero(unwritten));
    code_.step(held + " = " + (is_pointer ? "(" + held_type + ")" : "") + text);
  });
  if (!is_pointer)
    return {held, mask};
  program_.loses_pointers = true;
  return {.text = fmt::format("(({}){})", pointer_type_of(target.cursor, program_), held),
          .unwritten = mask,
          .object = "__cldbg_lost_object(" + root + ")"};
}

void MemoryCode::note_value(const Target& variable, const Value& value) {
  const Value& own = variable.shadows;
  if (variable.form == Form::memory)
    note_write(variable, value, "");
  if (!own.unwritten.empty())
    code_.step(own.unwritten + " = " + or_zero(value.unwritten));
  if (variable.form == Form::variables && variable.type.kind == SourceType::Kind::pointer)
    code_.step(fmt::format("{} = {}, {} = {}", own.object, value.object, own.at, value.at));
}

// The value comes last, as it does not depend on the shadows, while they may depend on it.
Value MemoryCode::store_in_variables(const Target& target, const std::string& valid,
                                     const Value& value) {
  const Value& own = target.shadows;
  when(valid, [&] {
    std::string mask = target.lanes.empty() ? or_zero(value.unwritten) : own.unwritten;
    for (std::size_t at = 0; at < target.lanes.size(); ++at)
      mask = fmt::format("(({0} & ~(1u << {1})) | ({2} >> {3} & 1) << {1})", mask, target.lanes[at],
                         or_zero(value.unwritten), at);
    note_value(target, {.unwritten = mask, .object = value.object, .at = value.at});
    code_.step(target.text + target.selector + " = " + value.text);
  });
  return valid.empty() ? load(target, "") : Value{value.text};
}

Value MemoryCode::store(const Target& target, const std::string& valid, const Value& value) {
  const SourceType type = accessed_type(target);
  if (target.form == Form::none || type.kind == SourceType::Kind::other) {
    code_.step(target.text + " = " + value.text);
    return {target.text};
  }
  if (target.form == Form::variables)
    return store_in_variables(target, valid, value);
  Value stored = value;
  std::string bytes = value.text;
  if (type.kind == SourceType::Kind::pointer) {
    const std::string untyped = untyped_pointer(type.target_space);
    bytes = code_.hold(untyped, "(" + untyped + ")" + value.text);
  } else if (!is_aggregate(type)) {
    bytes = stored.text = code_.hold(type.name, value.text);
  }
  when(valid, [&] {
    note_write(target, stored, bytes);
    code_.step(target.text + target.selector + " = " + stored.text);
  });
  return stored;
}

} // namespace cldbg::instrument::checker
