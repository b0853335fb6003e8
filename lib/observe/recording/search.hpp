// Choosing the work-item to record by what it does. The whole launch runs with checks and without
// a log, and the group of the lowest work-item that matches is then recorded.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

namespace cldbg::recording {

struct Breakpoint {
  std::uint32_t offset = 0; // Of its site.
  std::string condition;    // It may be empty.
};

struct Search {
  enum class Kind { by_id, nan, infinity, condition, write, fault };

  Kind kind = Kind::by_id;
  std::string text; // The condition, or the element that is written, as the user gave it.
  // They take the place of the condition. With by_id, the recording only notes where theirs hold.
  std::vector<Breakpoint> breakpoints;

  bool seeks_number() const { return kind == Kind::nan || kind == Kind::infinity; }
  bool has_condition() const {
    return (kind == Kind::condition && !text.empty()) ||
           std::ranges::any_of(breakpoints,
                               [](const Breakpoint& it) { return !it.condition.empty(); });
  }
};

} // namespace cldbg::recording
