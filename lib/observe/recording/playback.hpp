#pragma once

#include "lib/observe/recording/private_state.hpp"
#include "lib/observe/recording/shared_memory.hpp"

namespace cldbg::recording {

// Goes through one work-item's events, and tells its state after each. At a "reach" event, that is
// the state before the statement runs. A copy goes on from the same place, so copies serve as
// checkpoints. The recording must outlive it.
//
//   for (Playback playback(recording, work_item); playback.next();)
//     if (playback.event().kind == Event::Kind::reach)
//       for (const Id variable : variables_at(recording.program, playback.event().id))
//         use(playback.read(variable));
class Playback {
public:
  Playback(const Recording& recording, std::size_t work_item);

  // False if there is no further event.
  bool next();
  const Event& event() const { return history_->events[position_ - 1]; }
  // How many events have happened.
  std::size_t position() const { return position_; }

  // The kernel's first. At a "leave" event, the function that returns is still the last.
  const std::vector<Frame>& frames() const { return private_.frames(); }

  // A whole variable of any frame, or a whole buffer.
  Value read(Id region) const;
  // The bytes must lie within the region.
  Value read(Id region, std::uint64_t offset, std::size_t size) const;

  // Where the pointer of this TYPE at OFFSET in VALUE leads. Its bytes must be defined.
  Pointer pointer_in(const SourceType& type, const Value& value, std::size_t offset) const;

  const Recording& recording() const { return *recording_; }
  const History& history() const { return *history_; }

private:
  const Recording* recording_;
  std::size_t work_item_;
  const History* history_;
  std::size_t position_ = 0;
  PrivateState private_;
  // It costs as much as the whole group's writes, so it catches up only when it is read.
  mutable std::optional<SharedMemory> shared_;
};

} // namespace cldbg::recording
