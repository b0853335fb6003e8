// Choosing the work-item to record by what it does. The whole launch runs with checks and without
// a log, and the group of the lowest work-item that matches is then recorded.
#pragma once

#include <string>

namespace cldbg::recording {

struct Search {
  enum class Kind { by_id, nan, infinity, condition, write };

  Kind kind = Kind::by_id;
  std::string text; // The condition, or the element that is written, as the user gave it.
  // For a breakpoint: the offset of the one site at which the condition is tested, or else 0.
  // With that, the condition may be empty.
  unsigned long long breakpoint = 0;
};

} // namespace cldbg::recording
