#include "lib/debug/replay/type_code.hpp"

#include "lib/base/support/text.hpp"
#include "lib/debug/replay/program_text.hpp"
#include "lib/opencl/clc/type.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace cldbg::replay {
namespace {

std::string bytes_code(std::size_t size) {
  return fmt::format("struct {{ uchar bytes[{}]; }}", size);
}

// The least alignment that takes FROM to TO.
std::size_t alignment_between(std::size_t from, std::size_t to) {
  std::size_t alignment = 1;
  while (alignment < to && (from + alignment - 1) / alignment * alignment < to)
    alignment *= 2;
  return alignment;
}

std::string pointer_code(const SourceType& type) {
  const std::string code = ProgramText(type.name).code();
  const std::string_view target = trim(std::string_view(code).substr(0, code.rfind('*')));
  const auto known = clc::find_type(target);
  return (known ? known->name() : "void") + "*";
}

std::string layout_code(const SourceType& type);

std::string record_code(const SourceType& type) {
  const bool is_union = type.kind == SourceType::Kind::union_type;
  std::string members;
  std::size_t end = 0;
  for (const SourceType& member : type.parts) {
    members += layout_code(member);
    if (!member.member_name.empty())
      members += fmt::format(" {}{} __attribute__((aligned({})))",
                             identifier_for(member.member_name, true), name_suffix,
                             alignment_between(is_union ? 0 : end, member.member_offset));
    members += "; ";
    end = std::max(end, member.member_offset + member.size);
  }
  return fmt::format("{} __attribute__((packed, aligned({}))) {{ {}}}",
                     is_union ? "union" : "struct", alignment_between(end, type.size), members);
}

std::string layout_code(const SourceType& type) {
  switch (type.kind) {
  case SourceType::Kind::scalar:
  case SourceType::Kind::vector:
    return identifier_for(type.name, false);
  case SourceType::Kind::array:
    return fmt::format("__typeof__({}[{}])", layout_code(type.parts[0]), type.count);
  case SourceType::Kind::structure:
  case SourceType::Kind::union_type:
    return record_code(type);
  case SourceType::Kind::pointer:
    return pointer_code(type);
  default:
    return bytes_code(type.size);
  }
}

} // namespace

std::string type_code(const SourceType& type, const std::string& spelling, TypeForm form) {
  if (form == TypeForm::bytes)
    return bytes_code(type.size);
  const std::string written = form == TypeForm::as_written ? ProgramText(spelling).code() : "";
  // Clang spells a struct without a name as "struct (unnamed struct at FILE:LINE:COLUMN)".
  if (written.empty() || written.find_first_of(":;{") != written.npos)
    return layout_code(type);
  return "__typeof__(" + written + ")";
}

std::string opaque_type_code(const SourceType& type, std::size_t number) {
  return fmt::format("struct {}{}{} {{}}", identifier_for(type.name, false), name_suffix, number);
}

} // namespace cldbg::replay
