// Moving through a timeline.
#pragma once

#include "lib/debug/replay/timeline.hpp"

#include <set>

namespace cldbg::replay {

enum class Direction { forwards, backwards };

struct Span {
  Address start = 0;
  std::uint64_t size = 0;
  auto operator<=>(const Span&) const = default;
};

// What ends a run.
struct Traps {
  std::set<Address> breakpoints;
  std::multiset<Span> watched;
};

struct Halt {
  enum class Cause { opening, step, breakpoint, write, end_of_history };
  Cause cause = Cause::step;
  // For a write, which the cursor's work-item has made.
  Span watched;
  Id event = none;
};

// A step stays with its work-item. A run may search the others too, one phase after the other, and
// within a phase the chosen work-item first. That is the order of the search, and not one in time.
class Cursor {
public:
  // TIMELINE must outlive it.
  explicit Cursor(const Timeline& timeline);

  Moment moment() const { return moment_; }
  void jump(Moment moment) { moment_ = moment; }

  // The one that breakpoints stop in; nothing for all. It must have an event.
  std::optional<std::size_t> chosen() const { return chosen_; }
  void choose(std::optional<std::size_t> work_item) { chosen_ = work_item; }
  // The first or the last work-item that breakpoints stop in.
  std::size_t outermost_work_item(Direction direction) const;

  Halt step(Direction direction, const Traps& traps);
  Halt run(Direction direction, const Traps& traps);

private:
  // The events of one work-item between two barriers.
  struct Stretch {
    std::size_t phase;
    std::size_t turn; // The work-item's place in search_order().
    bool operator==(const Stretch&) const = default;
  };

  std::optional<Halt> move(Direction direction, const Traps& traps, bool owns_variables);
  std::vector<std::size_t> search_order() const;
  std::optional<Stretch> next_stretch(Stretch stretch, Direction direction) const;
  Halt stop_at_end(std::size_t work_item, Direction direction);
  bool is_part_of_step(Direction direction, const Traps& traps) const;
  bool watches_shared_memory(const Traps& traps) const;

  const Timeline& timeline_;
  Moment moment_;
  std::optional<std::size_t> chosen_;
  // The direction in which the chosen work-item was last left. In it, that one comes first in each
  // phase, and so a change of direction leads back the same way.
  Direction search_direction_ = Direction::forwards;
};

} // namespace cldbg::replay
