// The steps that tell the marks of private memory, and the cells of shared memory, of an access.
#include "lib/observe/instrument/checks/memory.hpp"

#include <algorithm>
#include <bit>
#include <fmt/core.h>

namespace cldbg::instrument::checker {
namespace {

// Puts a '1' for each byte that is no padding. Of a union, any member may be the one in use, so
// only the bytes count that all of them have.
void mark_data(const SourceType& type, std::size_t offset, std::string& data) {
  if (type.kind == SourceType::Kind::structure)
    for (const SourceType& member : type.parts)
      mark_data(member, offset + member.member_offset, data);
  else if (type.kind == SourceType::Kind::array)
    for (std::size_t at = 0; at < type.count; ++at)
      mark_data(type.parts[0], offset + at * type.parts[0].size, data);
  else if (type.kind == SourceType::Kind::union_type)
    for (std::size_t at = 0; at < type.parts.size(); ++at) {
      std::string own(type.size, '0');
      mark_data(type.parts[at], 0, own);
      for (std::size_t byte = 0; byte < type.size; ++byte)
        if (at == 0 || own[byte] == '0')
          data[offset + byte] = own[byte];
    }
  else
    std::fill_n(&data[offset], lanes_in(type) * lane_type(type).size, '1');
}

// "12, 2" for a float3: its bytes without padding, and the shift of one lane's.
std::string size_and_lanes(const SourceType& type) {
  if (is_aggregate(type))
    return fmt::format("{}, 31", type.size);
  return fmt::format("{}, {}", lanes_in(type) * lane_type(type).size,
                     std::countr_zero(lane_type(type).size));
}

std::string marks_of(const Target& target) {
  return fmt::format("__cldbg_marks({} + {})", target.start, target.at);
}

} // namespace

void MemoryCode::by_space(const Target& target, const std::function<void()>& in_private,
                          const std::function<void()>& in_shared) {
  const bool is_private = target.space == AddressSpace::private_memory;
  if (target.start == "0")
    return;
  const std::string has_shadow = target.start + (target.may_be_generic ? " && " : "");
  const auto space_is = [&](const char* relation) {
    return target.may_be_generic
               ? fmt::format("{}.space {} __cldbg_private", target.object, relation)
               : "";
  };
  if (is_private && program_.follows_values())
    when(target.object.empty() ? "" : has_shadow + space_is("=="), in_private);
  if (target.may_be_generic ? program_.uses_cells(AddressSpace::local)
                            : !is_private && program_.uses_cells(target.space))
    when(has_shadow + space_is("!="), in_shared);
}

std::vector<Target> MemoryCode::each_lane(const Target& target) const {
  std::vector<Target> lanes;
  for (const std::string& lane : target.lanes) {
    Target& one = lanes.emplace_back(target);
    one.lanes.clear();
    one.type = target.type.parts[0];
    one.at = fmt::format("({} + {} * {})", target.at, lane, one.type.size);
  }
  return lanes;
}

std::string MemoryCode::cells_of(const Target& target) const {
  return fmt::format("__cldbg_cells({}, {}, {}), {}", target.start, target.shift, target.at,
                     size_and_lanes(target.type));
}

std::string MemoryCode::access_of(const Target& target, SiteRole role, const std::string& how) {
  return fmt::format("__cldbg_access_by(__cldbg_me, {}, {}, {})",
                     target.may_be_generic ? target.object + ".space"
                                           : std::to_string(static_cast<int>(target.space)),
                     how, site_of(target, role));
}

std::string MemoryCode::note_read(const Target& target, const std::string& how) {
  if (!target.lanes.empty()) {
    std::string mask;
    std::size_t at = 0;
    for (const Target& lane : each_lane(target))
      if (const std::string own = note_read(lane, how); !own.empty())
        mask =
            target.lanes.size() == 1 ? own : either(mask, fmt::format("({} & {})", own, 1 << at++));
    return mask;
  }
  const bool has_mask = program_.follows_values_in(target.space);
  const std::string mask = has_mask ? code_.hold("uint", "0") : "";
  const std::size_t lanes = lanes_in(target.type);
  by_space(
      target,
      [&] {
        code_.step(fmt::format("{} = __cldbg_read_marks({}, {}, {})", mask, marks_of(target), lanes,
                               lane_type(target.type).size));
      },
      [&] {
        const std::string call = fmt::format("__cldbg_read_cells({}, 0, {})", cells_of(target),
                                             access_of(target, SiteRole::read, how));
        code_.step(has_mask ? mask + (lanes == 1 ? " = 0u - " : " = ") + call : call);
      });
  return mask;
}

std::string MemoryCode::note_write(const Target& target, const Value& value,
                                   const std::string& bytes, const std::string& how) {
  if (!target.lanes.empty()) {
    std::size_t at = 0;
    for (const Target& lane : each_lane(target)) {
      note_write(lane, {.unwritten = selected_mask(value.unwritten, {std::to_string(at)})},
                 fmt::format("{} + {}", bytes, at * lane.type.size));
      ++at;
    }
    return "";
  }
  require_written_in_global(target, value);
  const bool has_mask = how != plain_access && program_.follows_values_in(target.space);
  const std::string mask = has_mask ? code_.hold("uint", "0") : "";
  by_space(
      target,
      [&] {
        if (is_aggregate(target.type))
          return copy_marks(target.start + " + " + target.at, value, target.type.size);
        code_.step(fmt::format("__cldbg_write_marks({}, {}, {}, {})", marks_of(target),
                               lanes_in(target.type), lane_type(target.type).size,
                               or_zero(value.unwritten)));
        if (program_.lists_roots && target.type.kind == SourceType::Kind::pointer)
          code_.step(fmt::format("__cldbg_mark_root({}, {}.root)", marks_of(target), value.object));
      },
      [&] {
        code_.step(fmt::format(
            "{}__cldbg_write_cells({}, {}, {}, {}, {})", has_mask ? mask + " = 0u - " : "",
            cells_of(target), value.marks.empty() ? "0" : "__cldbg_marks(" + value.marks + ")",
            or_zero(value.unwritten), bytes.empty() ? "0" : "(const __private uchar*)&" + bytes,
            access_of(target, SiteRole::write, how)));
      });
  return mask;
}

void MemoryCode::read_root(const Target& pointer, const std::string& root) {
  by_space(
      pointer,
      [&] { code_.step(fmt::format("{} = __cldbg_marked_root({})", root, marks_of(pointer))); },
      [] {});
}

void MemoryCode::copy_marks(const std::string& to, const Value& from, std::size_t size) {
  if (from.marks.empty())
    return code_.step(fmt::format("__cldbg_set_bytes(__cldbg_marks({}), {}, 0)", to, size));
  code_.step(fmt::format("__cldbg_copy_bytes(__cldbg_marks({}), __cldbg_marks({}), {})", to,
                         from.marks, size));
}

void MemoryCode::require_written(const Value& value, const SourceType& type, CXCursor cursor,
                                 const std::string& deed) {
  std::string lacks = lanes_of(value.unwritten, type);
  if (!value.marks.empty()) {
    std::string data(type.size, '0');
    mark_data(type, 0, data);
    lacks = fmt::format("__cldbg_lacks_data(__cldbg_marks({}), \"{}\")", value.marks, data);
  }
  if (!lacks.empty())
    code_.step(fmt::format("__cldbg_find_if({}, {})", lacks,
                           program_.site(FaultKind::uninitialised, cursor, deed)));
}

void MemoryCode::require_written_in_global(const Target& target, const Value& value) {
  if ((target.space != AddressSpace::global && !target.may_be_generic) ||
      (value.unwritten.empty() && value.marks.empty()))
    return;
  when(target.may_be_generic ? target.object + ".space == __cldbg_global" : "", [&] {
    require_written(value, target.type, target.cursor,
                    "writes an uninitialised value to __global memory");
  });
}

// Returns its marks, which are copied, as the original's may change before they are used.
std::string MemoryCode::read_aggregate(const Target& target) {
  const bool has_marks = program_.follows_values_in(target.space);
  const std::string marks = has_marks ? code_.temporary_marks(target.type.size) : "";
  by_space(
      target,
      [&] { copy_marks(marks, {.marks = target.start + " + " + target.at}, target.type.size); },
      [&] {
        code_.step(fmt::format("__cldbg_read_cells({}, {}, {})", cells_of(target),
                               has_marks ? "__cldbg_marks(" + marks + ")" : "0",
                               access_of(target, SiteRole::read, plain_access)));
      });
  return marks;
}

} // namespace cldbg::instrument::checker
