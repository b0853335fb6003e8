#include "lib/observe/recording/spoilt_values.hpp"

namespace cldbg::recording {

void SpoiltValues::leave(const Point& point) {
  const Id call = calls_.back().point;
  const bool is_spoilt = has_operand(point);
  calls_.pop_back();
  if (call != none && is_spoilt)
    calls_.back().operands.add(program_.sites[points_[call].site].place.offset);
}

void SpoiltValues::reach(const Point& point) {
  calls_.back().operands.begin_statement(program_.sites[point.site].place.offset);
}

// No temporary holds a struct or a pointer. So one that has an index or a pointer in its name is
// logged first and then read, and the entry that follows is another operand's.
void SpoiltValues::note_invalid_read(const Point& before) {
  if (before.type != none &&
      (before.kind == Point::Kind::read || before.kind == Point::Kind::copy)) {
    const SourceType& type = program_.types[before.type];
    const bool is_held =
        type.kind == SourceType::Kind::scalar || type.kind == SourceType::Kind::vector;
    if (!is_held && (before.region == none || program_.regions[before.region].size > type.size))
      return calls_.back().operands.spoil_statement();
  }
  calls_.back().operands.add_unplaced();
}

void SpoiltValues::note_read(const Point& point, const std::vector<Target>& targets) {
  calls_.back().operands.place(point.operands[0].begin);
  for (const Target& target : targets)
    if (bytes_of(target).has_any(target) ||
        (shared_.has_other_groups_changes && may_come_from_others(point, target)))
      spoil_result(point);
}

// Another group's atomic leaves no trace if it has added the 0 of an invalid read.
bool SpoiltValues::may_come_from_others(const Point& point, const Target& target) const {
  const Region& region = program_.regions[target.region];
  if (point.kind == Point::Kind::atomic || point.kind == Point::Kind::failed_exchange)
    return region.space == AddressSpace::global;
  for (std::size_t at = 0; at < target.size && !region.changed_by_others.empty(); ++at)
    if (region.changed_by_others[target.offset + at])
      return true;
  return false;
}

void SpoiltValues::note_collective(Id point) {
  const std::size_t visit = visits_[point]++;
  const auto first = collectives_.find(point);
  if (first != collectives_.end() && first->second <= visit)
    spoil_result(points_[point]);
  else if (has_operand(points_[point]))
    collectives_[point] = visit;
}

// If the gap may have met a spoilt value, all that it may have written is spoilt.
void SpoiltValues::cross_gap(const std::vector<std::uint64_t>& last,
                             const std::vector<Event>& events, std::size_t frames) {
  bool may_spoil = private_.has_any() || shared_.has_any();
  for (Id id = 0; id < last.size(); ++id)
    may_spoil |= last[id] != 0 && points_[id].kind == Point::Kind::invalid_read;
  if (may_spoil)
    shared_.spoil_all();
  for (const Event& event : events)
    if (event.kind == Event::Kind::forget)
      private_.set({event.id, 0, program_.regions[event.id].size}, may_spoil);
  calls_.assign(frames, Call());
}

// The log does not say where an async copy reads, only that this is the other address space.
bool SpoiltValues::may_copy_any(const Point& copy) const {
  for (Id id = 0; id < program_.regions.size(); ++id)
    if (const Region& region = program_.regions[id];
        region.space != copy.space && shared_.has_any({id, 0, region.size}))
      return true;
  return false;
}

bool SpoiltValues::has_operand(const Point& point) const {
  if (point.kind == Point::Kind::async_copy && may_copy_any(point))
    return true;
  if (point.kind != Point::Kind::parameter)
    return !point.operands.empty() && calls_.back().operands.has_any(point.operands[0]);
  const Id call = calls_.back().point;
  return call != none && point.argument < points_[call].operands.size() &&
         calls_.end()[-2].operands.has_any(points_[call].operands[point.argument]);
}

} // namespace cldbg::recording
