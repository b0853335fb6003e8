#include "lib/opencl/launch/element.hpp"

#include "lib/base/support/error.hpp"
#include "lib/base/support/excerpt.hpp"
#include "lib/opencl/clc/type.hpp"
#include "lib/opencl/launch/part_name.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace cldbg {
namespace {

using Kind = SourceType::Kind;

Scalar stored_as(const SourceType& leaf) {
  if (leaf.kind == Kind::pointer)
    return Scalar::u64;
  const auto type = clc::find_data_type(leaf.name);
  return type ? type->scalar : Scalar::u8; // bool
}

void flatten(const SourceType& type, std::size_t offset, const std::string& path,
             std::vector<Leaf>& leaves) {
  const std::size_t first = leaves.size();
  if (first == max_leaves)
    throw Error(fmt::format("a type with more than {} scalars cannot be given", max_leaves));
  const auto add_member = [&](const SourceType& member) {
    flatten(member, offset + member.member_offset,
            member.member_name.empty() ? path : path + "." + member.member_name, leaves);
  };
  if (type.kind == Kind::scalar || type.kind == Kind::pointer) {
    leaves.push_back({stored_as(type), offset, path});
    return;
  }
  if (type.parts.empty())
    return;
  if (type.kind == Kind::structure) {
    std::ranges::for_each(type.parts, add_member);
  } else if (type.kind == Kind::union_type) {
    add_member(*std::ranges::max_element(type.parts, {}, &SourceType::size));
  } else {
    const SourceType& part = type.parts[0];
    for (std::size_t at = 0; at < type.count && (at == 0 || leaves.size() > first); ++at)
      flatten(part, offset + at * part.size, path + format_part(type, at), leaves);
  }
  if (leaves.size() > first) {
    ++leaves[first].opens;
    ++leaves.back().closes;
  }
}

} // namespace

bool ElementType::has_padding() const {
  std::size_t used = 0;
  for (const auto& leaf : leaves)
    used += size_of(leaf.scalar);
  return used != size;
}

bool ElementType::has_one_scalar_type() const {
  return std::ranges::all_of(leaves,
                             [&](const Leaf& leaf) { return leaf.scalar == leaves[0].scalar; });
}

std::optional<SourceType> builtin_type(std::string_view name) {
  const auto type = clc::find_data_type(name);
  if (!type)
    return std::nullopt;
  const std::size_t part_size = type->element_size();
  const SourceType part{Kind::scalar, type->element().name(), part_size, part_size};
  if (!type->is_vector())
    return part;
  const std::size_t size = type->size();
  const std::size_t count = type->width;
  return SourceType{Kind::vector, type->name(), size, size, count, {part}};
}

std::optional<ElementType> element_type(const SourceType& type) {
  ElementType element{type.name, type.size};
  flatten(type, 0, "", element.leaves);
  // The layout may come from a dump's manifest, which anyone can edit.
  const auto lies_inside = [&](const Leaf& leaf) {
    return leaf.offset < type.size && size_of(leaf.scalar) <= type.size - leaf.offset;
  };
  if (element.leaves.empty() || !std::ranges::all_of(element.leaves, lies_inside))
    return std::nullopt;
  return element;
}

ElementType builtin_element(std::string_view name) {
  const auto type = builtin_type(name);
  if (!type)
    throw Error(fmt::format("'{}' is not a scalar or vector type", excerpt(name)));
  return *element_type(*type);
}

std::string format_element(const ElementType& type, const char* place) {
  std::string text;
  for (const auto& leaf : type.leaves)
    text.append(text.empty() ? "" : ", ")
        .append(leaf.opens, '{')
        .append(format_scalar(leaf.scalar, place + leaf.offset))
        .append(leaf.closes, '}');
  return text;
}

} // namespace cldbg
