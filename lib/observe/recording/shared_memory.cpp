#include "lib/observe/recording/shared_memory.hpp"

#include <algorithm>

namespace cldbg::recording {

SharedMemory::SharedMemory(const Recording& recording, std::size_t work_item)
    : recording_(&recording), work_item_(work_item) {
  begin_phase();
}

SharedMemory::Byte SharedMemory::first_byte(Id region, std::uint64_t offset) const {
  const Region& memory = recording_->program.regions[region];
  if (offset < memory.first_contents.size())
    return {memory.first_contents[offset], ByteState::defined};
  return {0, memory.space == AddressSpace::local ? ByteState::unwritten : ByteState::not_recorded};
}

// ACTION gets the cell, the byte that the event writes to it, and that byte's place in the history.
template <class Action>
void SharedMemory::for_each_cell(const History& history, const Event& event, Action action) {
  Page* page = nullptr;
  for (std::size_t at = 0; at < event.changed_size(); ++at) {
    const std::uint64_t offset = event.offset + at;
    if (!page || offset % page_size == 0) {
      const auto [entry, is_new] = pages_.try_emplace({event.id, offset / page_size});
      page = &entry->second;
      for (std::size_t cell = 0; is_new && cell < page_size; ++cell)
        (*page)[cell].now = first_byte(event.id, offset - offset % page_size + cell);
    }
    const std::size_t data = event.data + at;
    const ByteState state = history.is_defined[data] ? ByteState::defined : ByteState::unwritten;
    action((*page)[offset % page_size], Byte{history.bytes[data], state}, data);
  }
}

// Whether it is a plain write by another work-item of this one's sub-group.
bool SharedMemory::is_by_mate(const EventPlace& change) const {
  const History& history = recording_->histories[change.work_item];
  return change.work_item != work_item_ && history.sub_group != none &&
         history.sub_group == recording_->histories[work_item_].sub_group &&
         history.events[change.event].kind == Event::Kind::write;
}

// NUMBER is the change's place among the phase's.
void SharedMemory::note_writer(Cell& cell, std::uint32_t number, Byte written) const {
  const std::vector<EventPlace>& changes = recording_->shared_changes[phase_];
  const EventPlace& change = changes[number];
  const History& history = recording_->histories[change.work_item];
  bool replaces_all = cell.first_writer == none;
  if (!replaces_all) {
    const EventPlace& last = changes[cell.last_change];
    cell.has_several_sub_groups |=
        history.sub_group != recording_->histories[last.work_item].sub_group;
    replaces_all = last.sub_phase < change.sub_phase && !cell.has_several_sub_groups &&
                   !cell.has_atomic_write &&
                   history.events[change.event].kind == Event::Kind::write;
  }
  if (replaces_all) {
    cell.first_writer = change.work_item;
    cell.has_several_writers = cell.writers_disagree = false;
  } else if (cell.first_writer != change.work_item || cell.has_several_writers) {
    cell.has_several_writers = true;
    cell.writers_disagree |= written != cell.last_written;
  }
  cell.last_written = written;
  cell.last_change = number;
}

void SharedMemory::begin_sub_phase() {
  mate_writes_.clear();
  if (phase_ >= recording_->shared_changes.size() ||
      recording_->histories[work_item_].sub_group == none)
    return;
  const std::vector<EventPlace>& changes = recording_->shared_changes[phase_];
  for (auto change = std::ranges::lower_bound(changes, sub_phase_, {}, &EventPlace::sub_phase);
       change != changes.end() && change->sub_phase == sub_phase_; ++change) {
    if (!is_by_mate(*change))
      continue;
    const History& history = recording_->histories[change->work_item];
    const Event& event = history.events[change->event];
    for_each_cell(history, event, [&](Cell&, Byte written, std::size_t data) {
      const MateWrite own = {change->work_item, written};
      MateWrite& known =
          mate_writes_.try_emplace({event.id, event.offset + data - event.data}, own).first->second;
      if (known.writer == own.writer)
        known.byte = written;
      else
        known = {none, known.byte == written ? written : Byte{0, ByteState::racing}};
    });
  }
}

void SharedMemory::end_sub_phase() {
  for (const auto& [place, write] : mate_writes_)
    if (Cell& cell = pages_.at({place.first, place.second / page_size})[place.second % page_size];
        !cell.is_contested)
      cell.now = write.byte;
  ++sub_phase_;
}

void SharedMemory::begin_phase() {
  sub_phase_ = 0;
  begin_sub_phase();
  if (phase_ >= recording_->shared_changes.size())
    return;
  for (std::uint32_t number = 0; number < recording_->shared_changes[phase_].size(); ++number) {
    const EventPlace& place = recording_->shared_changes[phase_][number];
    const History& history = recording_->histories[place.work_item];
    const Event& event = history.events[place.event];
    const bool is_unordered = (place.work_item != work_item_ && !is_by_mate(place)) ||
                              event.kind == Event::Kind::async_copy;
    for_each_cell(history, event, [&](Cell& cell, Byte written, std::size_t data) {
      note_writer(cell, number, written);
      cell.is_contested |= is_unordered;
      if (event.kind == Event::Kind::atomic) {
        cell.has_atomic_write = true;
        cell.has_plain_write |= written.state != ByteState::defined; // Its bits are not known.
        cell.flipped_bits ^= written.value ^ history.bytes[data + event.changed_size()];
      } else {
        cell.has_plain_write = true;
      }
    });
  }
}

void SharedMemory::end_phase() {
  const auto settle = [](Cell& cell, Byte, std::size_t) {
    if (cell.first_writer == none)
      return;
    Byte result = {0, ByteState::racing};
    // Each atomic's old value is the new value of the one before it. So in whatever order they
    // came, together they flipped the bits in which the first old and the last new value differ.
    if (!cell.has_plain_write && cell.has_several_writers)
      result = {static_cast<char>(cell.now.value ^ cell.flipped_bits), cell.now.state};
    else if (!cell.has_several_writers || !(cell.writers_disagree || cell.has_atomic_write))
      result = cell.last_written;
    cell = {.now = result};
  };
  if (phase_ < recording_->shared_changes.size())
    for (const EventPlace& place : recording_->shared_changes[phase_]) {
      const History& history = recording_->histories[place.work_item];
      for_each_cell(history, history.events[place.event], settle);
    }
  ++phase_;
}

void SharedMemory::advance_to(std::size_t count) {
  const History& history = recording_->histories[work_item_];
  for (; applied_ < count; ++applied_) {
    const Event& event = history.events[applied_];
    if (event.kind == Event::Kind::barrier) {
      end_phase();
      begin_phase();
    } else if (event.kind == Event::Kind::sub_group_barrier) {
      end_sub_phase();
      begin_sub_phase();
    } else if (event.changes_region() && !recording_->program.regions[event.id].is_private()) {
      for_each_cell(history, event, [&](Cell& cell, Byte written, std::size_t data) {
        if (!cell.is_contested)
          cell.now = written;
        if (const auto mate = mate_writes_.find({event.id, event.offset + data - event.data});
            mate != mate_writes_.end() && mate->second.byte != written)
          mate->second.byte = {0, ByteState::racing};
      });
    }
  }
}

void SharedMemory::advance_to_end() {
  applied_ = recording_->histories[work_item_].events.size();
  while (phase_ < recording_->shared_changes.size()) {
    end_phase();
    begin_phase();
  }
}

Value SharedMemory::read(Id region, std::uint64_t offset, std::size_t size) const {
  const Region& memory = recording_->program.regions[region];
  // A work-item whose events were left out may have written anywhere.
  const auto incomplete = recording_->first_incomplete_phase;
  if (incomplete && phase_ >= *incomplete && memory.space != AddressSpace::constant)
    return Value::filled(size, ByteState::not_recorded);

  Value value = Value::filled(size, ByteState::racing);
  auto page = pages_.end();
  for (std::size_t at = 0; at < size; ++at) {
    const std::uint64_t place = offset + at;
    if (at == 0 || place % page_size == 0)
      page = pages_.find({region, place / page_size});
    const Cell* cell = page == pages_.end() ? nullptr : &page->second[place % page_size];
    if ((cell && (cell->is_contested || mate_writes_.contains({region, place}))) ||
        (!memory.changed_by_others.empty() && memory.changed_by_others[place]))
      continue;
    const Byte byte = cell ? cell->now : first_byte(region, place);
    value.bytes[at] = byte.value;
    value.states[at] = byte.state;
  }
  return value;
}

} // namespace cldbg::recording
