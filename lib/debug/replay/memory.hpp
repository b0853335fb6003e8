// The skeleton's memory at a moment of the timeline.
#pragma once

#include "lib/debug/replay/timeline.hpp"
#include "lib/observe/recording/private_state.hpp"
#include "lib/observe/recording/shared_memory.hpp"

#include <map>

namespace cldbg::replay {

using recording::ByteState;
using recording::Value;

class Memory {
public:
  // TIMELINE must outlive it.
  explicit Memory(const Timeline& timeline);

  // At most SIZE bytes, and only those of the variable, buffer or other object at ADDRESS. Nothing
  // if there is none. A pointer leads to the skeleton's address. gdb reads a struct or a 3-vector
  // as a whole, so for gdb padding must count as defined.
  enum class Padding { defined, as_recorded };
  Value read(Moment moment, Address address, std::size_t size, Padding padding = Padding::defined);
  // The variable or buffer at ADDRESS, or none.
  Id region_at(Address address) const;

private:
  // One work-item's private variables, after some of its events.
  struct Snapshot {
    std::size_t events;
    recording::PrivateState state;
  };

  const recording::PrivateState& private_state(Moment moment);
  const recording::SharedMemory& shared_memory(Moment moment);
  void go_back_in_shared_memory(Moment moment);
  Value read_region(Moment moment, Id id, std::uint64_t offset, std::size_t size, Padding padding);
  Value read_frames(Moment moment, Address address) const;
  void adapt(Moment moment, const SourceType& type, std::int64_t start, Value& value,
             std::vector<bool>& is_padding, bool moves_pointers);
  void move_pointer(Moment moment, const SourceType& type, std::size_t offset, Value& value);
  Value adapted(Moment moment, const SourceType& type, std::uint64_t offset, Value value,
                Padding padding);

  const Timeline& timeline_;
  std::map<Address, Id> regions_;
  // Going back starts from the last checkpoint, of which there is one for so many events.
  std::size_t checkpoint_distance_;
  std::map<std::size_t, std::vector<recording::PrivateState>> checkpoints_; // By work-item.
  std::size_t private_owner_ = 0, shared_owner_ = 0, shared_events_ = 0;
  std::optional<Snapshot> private_;
  std::optional<recording::SharedMemory> shared_;
  // These are larger, so only its owner has them, and only once it has gone back.
  std::vector<recording::SharedMemory> shared_checkpoints_;
  std::size_t most_shared_checkpoints_;
};

} // namespace cldbg::replay
