// A recording may come from anywhere, and a faulty kernel may write over its own log. The queries
// rely on these checks, which throw Error.
#pragma once

#include "lib/observe/recording/recording.hpp"

namespace cldbg::recording {

constexpr std::size_t largest_group = std::size_t{1} << 16;
constexpr std::uint64_t most_variable_bytes = std::uint64_t{64} << 20; // All of them together.

// Takes one work-item's events in order.
class EventChecker {
public:
  explicit EventChecker(const Program& program) : program_(program) {}
  void check(const Event& event);

private:
  void check_order(const Event& event);

  const Program& program_;
  std::vector<Id> running_; // Functions.
  bool has_started_ = false;
  bool is_calling_ = false;
};

void check_program(const Program& program);

// Checks everything, and fills in Event::data and what else is not stored.
void check_and_index(Recording& recording);

} // namespace cldbg::recording
