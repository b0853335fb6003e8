#include "lib/debug/replay/type_code.hpp"

#include "lib/observe/recording/archive.hpp"
#include "lib/opencl/clc/type.hpp"

#include <algorithm>
#include <cctype>
#include <fmt/core.h>

namespace cldbg::replay {
namespace {

using recording::DeclaredType;

// A specifier holds those that it is derived from, so a chain of pointers would fill memory.
constexpr std::size_t longest_specifier = 10'000;

// The least alignment that takes FROM to TO.
std::uint64_t alignment_between(std::uint64_t from, std::uint64_t to) {
  std::uint64_t alignment = 1;
  while (alignment < to && (from + alignment - 1) / alignment * alignment < to)
    alignment *= 2;
  return alignment;
}

// The members are packed, and their alignments then put each at its recorded offset.
std::string definition_code(const DeclaredType& type, const std::vector<TypeCode>& codes) {
  const std::string& tag = codes[type.target].specifier;
  const bool is_union = tag.starts_with("union");
  std::string members;
  std::uint64_t end = 0;
  for (recording::Id at = 0; const DeclaredType::Member& member : type.members) {
    members += fmt::format("{} {} __attribute__((aligned({}))); ", codes[member.type].specifier,
                           skeleton_name(member.name, 'm', at++),
                           alignment_between(is_union ? 0 : end, member.value));
    end = std::max(end, member.value + member.size);
  }
  return fmt::format("{} {{ {}}} __attribute__((packed, aligned({})));", tag, members,
                     alignment_between(end, type.size));
}

TypeCode type_code(const DeclaredType& type, const std::vector<TypeCode>& earlier) {
  const recording::Id id = earlier.size();
  const std::string name = skeleton_name(type.name, 't', id);
  const std::string target = type.target < id ? earlier[type.target].specifier : "";
  switch (type.kind) {
  case DeclaredType::Kind::built_in:
    return {clc::find_type(type.name) ? type.name : type.size ? bytes_code(type.size) : "void"};
  case DeclaredType::Kind::pointer:
    return {"__typeof__(" + target + "*)"};
  case DeclaredType::Kind::array:
    return {fmt::format("__typeof__({}[{}])", target, type.size)};
  case DeclaredType::Kind::constant:
    return {"__typeof__(const " + target + ")"};
  case DeclaredType::Kind::changing:
    return {"__typeof__(volatile " + target + ")"};
  case DeclaredType::Kind::alias:
    return {name, "typedef " + target + " " + name + ";"};
  case DeclaredType::Kind::enumeration: {
    std::string enumerators;
    for (const DeclaredType::Member& member : type.members)
      enumerators +=
          fmt::format("{} = ({}){}UL, ", skeleton_name(member.name, 'e', id), target, member.value);
    if (enumerators.empty())
      return {bytes_code(0)}; // It is only declared.
    return {"enum " + name, fmt::format("enum {} : {} {{ {}}};", name, target, enumerators)};
  }
  case DeclaredType::Kind::structure:
    return {"struct " + name, "struct " + name + ";"};
  case DeclaredType::Kind::union_type:
    return {"union " + name, "union " + name + ";"};
  default:
    return {target, definition_code(type, earlier)};
  }
}

} // namespace

std::string skeleton_name(std::string_view name, char mark, recording::Id id) {
  std::string identifier = !name.empty() && name[0] >= '0' && name[0] <= '9' ? "_" : "";
  for (const char letter : name) {
    const auto byte = static_cast<unsigned char>(letter);
    identifier += std::isalnum(byte) || letter == '$' || byte >= 0x80 ? letter : '_';
  }
  return fmt::format("{}{}{}{}", identifier, name_suffix, mark, id);
}

std::string bytes_code(std::uint64_t size) {
  return fmt::format("struct {{ uchar bytes[{}]; }}", size);
}

std::vector<TypeCode> type_codes(const recording::Index& index) {
  std::vector<TypeCode> codes;
  for (const DeclaredType& type : index.declared_types) {
    codes.push_back(type_code(type, codes));
    if (codes.back().specifier.size() > longest_specifier)
      throw recording::damaged_recording("a type is nested too deeply");
  }
  return codes;
}

} // namespace cldbg::replay
