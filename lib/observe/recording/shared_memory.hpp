#pragma once

#include "lib/observe/recording/value.hpp"

#include <map>

namespace cldbg::recording {

// __local, __global and __constant memory as one work-item may rely on it. Within a phase the
// work-items have no order, so what another one changes in this phase is "racing". Only a
// sub-group's barriers give its own work-items an order, by dividing a phase into sub-phases.
class SharedMemory {
public:
  SharedMemory(const Recording& recording, std::size_t work_item);

  // Goes on until the first COUNT events of the work-item have happened.
  void advance_to(std::size_t count);
  // Goes on until the whole group has finished.
  void advance_to_end();

  Value read(Id region, std::uint64_t offset, std::size_t size) const;

private:
  struct Byte {
    char value = 0;
    ByteState state = ByteState::unwritten;
    bool operator==(const Byte&) const = default;
  };
  // One byte of memory, and what the whole group does to it in this phase.
  struct Cell {
    Byte now;
    Byte last_written;
    std::uint32_t first_writer = none;
    std::uint32_t last_change = none; // Its place among the phase's.
    char flipped_bits = 0;
    bool is_contested = false; // By a work-item that has no order with this one.
    bool has_several_sub_groups = false;
    bool has_several_writers = false;
    bool has_plain_write = false;
    bool has_atomic_write = false;
    bool writers_disagree = false;
  };
  // What the rest of this work-item's sub-group writes to a byte in this sub-phase.
  struct MateWrite {
    std::uint32_t writer;
    Byte byte;
  };
  static constexpr std::size_t page_size = 64;
  using Page = std::array<Cell, page_size>;

  Byte first_byte(Id region, std::uint64_t offset) const;
  template <class Action>
  void for_each_cell(const History& history, const Event& event, Action action);
  bool is_by_mate(const EventPlace& change) const;
  void note_writer(Cell& cell, std::uint32_t number, Byte written) const;
  void begin_phase();
  void end_phase();
  void begin_sub_phase();
  void end_sub_phase();

  const Recording* recording_;
  std::size_t work_item_;
  std::size_t applied_ = 0;
  std::size_t phase_ = 0;
  std::uint32_t sub_phase_ = 0;
  std::map<std::pair<Id, std::uint64_t>, MateWrite> mate_writes_; // By region and offset.
  std::map<std::pair<Id, std::uint64_t>, Page> pages_; // Only those that the group changes.
};

} // namespace cldbg::recording
