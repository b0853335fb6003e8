#include "lib/verify/crosscheck/observation.hpp"

namespace cldbg::crosscheck {

std::string aspect_name(Aspect aspect) {
  constexpr const char* names[] = {"value", "type", "size"};
  return names[static_cast<int>(aspect)];
}

std::string right_answer(const Expression& expression, Aspect aspect) {
  if (aspect == Aspect::value)
    return to_text(expression.value);
  if (aspect == Aspect::type)
    return expression.type().name();
  return std::to_string(expression.type().size());
}

} // namespace cldbg::crosscheck
