#include "lib/observe/recording/layout.hpp"

#include <algorithm>

#include "lib/opencl/clc/type.hpp"

namespace cldbg::recording {

using Kind = SourceType::Kind;

std::optional<Scalar> scalar_of(const SourceType& type) {
  if (type.kind != Kind::scalar)
    return std::nullopt;
  const auto named = clc::find_type(type.name);
  return named && !named->is_vector() ? std::optional(named->scalar) : std::nullopt;
}

bool holds_pointer(const SourceType& type) {
  return type.kind == SourceType::Kind::pointer || std::ranges::any_of(type.parts, holds_pointer);
}

bool has_elements(const SourceType& type) {
  return type.kind == Kind::array || type.kind == Kind::vector;
}

std::vector<bool> value_bytes(const SourceType& type, UnionMembers members) {
  std::vector<bool> used(type.size, type.kind == Kind::scalar || type.kind == Kind::pointer);
  if (has_elements(type)) {
    const std::vector<bool> element = value_bytes(type.parts[0], members);
    for (std::size_t at = 0; at < type.count * element.size(); ++at)
      used[at] = element[at % element.size()];
    return used;
  }
  for (const SourceType& member : type.parts) {
    const bool is_further_choice = type.kind == Kind::union_type && &member != &type.parts[0];
    if (is_further_choice && members == UnionMembers::first)
      break;
    const std::vector<bool> inside = value_bytes(member, members);
    if (is_further_choice && members == UnionMembers::unknown)
      for (std::size_t at = 0; at < used.size(); ++at)
        used[at] = used[at] && at < inside.size() && inside[at];
    else
      for (std::size_t at = 0; at < inside.size(); ++at)
        used[member.member_offset + at] = used[member.member_offset + at] || inside[at];
  }
  return used;
}

} // namespace cldbg::recording
