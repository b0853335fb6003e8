#include "lib/crosscheck/observation.hpp"

namespace cldbg::crosscheck {

std::string aspect_name(Aspect aspect) {
  return aspect == Aspect::value ? "value" : aspect == Aspect::type ? "type" : "size";
}

std::string right_answer(const Expression& expression, Aspect aspect) {
  return aspect == Aspect::value  ? to_text(expression.value)
         : aspect == Aspect::type ? expression.type().name()
                                  : std::to_string(expression.type().size());
}

} // namespace cldbg::crosscheck
