#include "lib/observe/instrument/checks/values.hpp"

#include "lib/opencl/source/inspect/types.hpp"

#include <fmt/core.h>

namespace cldbg::instrument::checker {
namespace {

void erase_word(std::string& text, std::string_view word) {
  for (std::size_t at = 0; (at = text.find(word, at)) != text.npos;)
    text.erase(at, word.size());
}

const char* qualifier_for(AddressSpace space) {
  constexpr const char* qualifiers[] = {"", "__global ", "__constant ", "__local "};
  return qualifiers[static_cast<int>(space)];
}

} // namespace

std::string either(const std::string& mask, const std::string& other) {
  if (mask.empty() || other.empty() || mask == other)
    return mask.empty() ? other : mask;
  return "(" + mask + " | " + other + ")";
}

std::string or_zero(const std::string& text) {
  return text.empty() ? "0" : text;
}

std::string lanes_of(const std::string& mask, const SourceType& type) {
  if (mask.empty() || lanes_in(type) == 1)
    return mask;
  return fmt::format("({} & {})", mask, (1u << type.count) - 1);
}

std::string selected_mask(const std::string& mask, const std::vector<std::string>& lanes) {
  if (mask.empty() || lanes.empty())
    return mask;
  if (lanes.size() == 1)
    return fmt::format("__cldbg_lane({}, {})", mask, lanes[0]);
  std::string selected;
  for (std::size_t at = 0; at < lanes.size(); ++at)
    selected = either(selected, fmt::format("(({} >> {} & 1) << {})", mask, lanes[at], at));
  return selected;
}

std::string sign_mask(const std::string& vector, const SourceType& type) {
  std::string mask;
  for (std::size_t lane = 0; lane < type.count; ++lane)
    mask = either(mask, fmt::format("((uint)({}.s{:x} >> {} & 1) << {})", vector, lane,
                                    8 * type.parts[0].size - 1, lane));
  return mask;
}

std::string pointer_type_of(CXCursor pointer, const CheckedProgram& program) {
  const Pointee target = pointee_of(pointer).value();
  std::string text = take(clang_getTypeSpelling(target.type));
  if (text.find("(unnamed") != text.npos || text.find("(anonymous") != text.npos)
    throw program.refusal(pointer, "this pointer; give its struct a name");
  erase_word(text, "__generic");
  // libclang shows a parameter that was written as an array as a private one, also if it is
  // generic.
  if (clang_getCanonicalType(clang_getCursorType(pointer)).kind != CXType_Pointer)
    erase_word(text, "__private");
  const std::string qualifier =
      space_of(target.type) == target.space ? "" : qualifier_for(target.space);
  if (const std::size_t bounds = text.find('['); bounds != text.npos)
    return text.insert(bounds, " " + qualifier + "(*)");
  return text + " " + qualifier + "*";
}

std::string untyped_pointer(AddressSpace space) {
  return std::string(qualifier_for(space)) + "void*";
}

} // namespace cldbg::instrument::checker
