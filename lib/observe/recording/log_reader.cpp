#include "lib/observe/recording/log_reader.hpp"

#include "lib/observe/recording/archive.hpp"
#include "lib/observe/recording/check.hpp"
#include "lib/observe/recording/local_writes.hpp"
#include "lib/observe/recording/log_gap.hpp"
#include "lib/observe/recording/private_state.hpp"
#include "lib/observe/recording/spoilt_values.hpp"

#include <algorithm>
#include <deque>
#include <utility>

namespace cldbg::recording {
namespace {

// The logs are read one after the other, so a reading may learn of these too late, and is repeated.
struct Hindsight {
  RacingBytes racing;
  SpoiltCollectives spoilt_collectives;
};

// What the work-items share while their logs are read.
struct Group {
  const std::vector<Point>& points;
  const std::map<Id, Id>& memory_of;
  Program& program;
  Hindsight& hindsight;
  SpoiltBytes spoilt;
  LocalWrites local_writes{program, hindsight.racing};
  std::map<std::pair<Id, UnionMembers>, Mask> type_masks;

  const Mask& mask_of(Id type, UnionMembers members) {
    const auto [entry, is_new] = type_masks.try_emplace({type, members});
    if (is_new)
      entry->second = value_bytes(program.types[type], members);
    return entry->second;
  }
};

struct Entry {
  Id id;
  const Point& point;
  std::uint64_t where = 0;
  std::string_view data;
};

void keep_only(Mask& mask, const Mask& defined) {
  for (std::size_t at = 0; at < std::min(mask.size(), defined.size()); ++at)
    mask[at] = mask[at] && defined[at];
}

class WorkItemReader {
public:
  WorkItemReader(Group& group, const WorkItemLog& log)
      : group_(group), program_(group.program), log_(log), rest_(log.entries), checker_(program_),
        state_(program_),
        spoilt_(program_, group.points, group.spoilt, group.hindsight.spoilt_collectives) {
    history.events_left_out = log.entries_left_out;
    history.is_stopped = log.is_stopped;
  }

  enum class Pause { sub_group_barrier, barrier, end };

  Pause read_on() {
    while (!rest_.empty()) {
      if (log_.entries_in_gap > 0 && log_.entries.size() - rest_.size() == log_.gap_at) {
        cross_gap();
        continue;
      }
      const Entry entry = take_entry();
      read(entry);
      last_point_ = &entry.point;
      if (entry.point.kind == Point::Kind::barrier)
        return Pause::barrier;
      if (entry.point.kind == Point::Kind::sub_group_barrier)
        return Pause::sub_group_barrier;
    }
    if (history.events_left_out > 0)
      group_.local_writes.lose_track();
    return Pause::end;
  }

  History history;
  Matches matches;

private:
  static void require(bool condition) {
    if (!condition)
      throw damaged_recording("the kernel wrote over its log");
  }

  std::string_view take(std::size_t size) {
    const std::size_t padded = (size + sizeof(Words) - 1) / sizeof(Words) * sizeof(Words);
    require(padded <= rest_.size());
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(padded);
    return taken;
  }

  template <class T>
  T take_number() {
    return load<T>(take(sizeof(T)).data());
  }

  std::size_t size_of_type(const Point& point) const {
    return point.type == none ? 0 : program_.types[point.type].size;
  }

  Entry take_entry() {
    const Id id = take_number<Id>();
    require(id < group_.points.size());
    Entry entry{id, group_.points[id]};
    if (entry.point.form != Point::Form::mark)
      entry.where = take_number<std::uint64_t>();
    if (entry.point.form == Point::Form::value)
      entry.data = take(sizeof(std::uint64_t)).substr(0, size_of_type(entry.point));
    if (entry.point.form == Point::Form::bytes)
      entry.data = take(take_number<std::uint32_t>());
    return entry;
  }

  void add(Event event, std::string_view data = {}, const Mask& defined = {}) {
    event.size = data.size();
    event.data = history.bytes.size();
    checker_.check(event);
    // What is not defined differs from run to run.
    for (std::size_t at = 0; at < data.size(); ++at) {
      history.bytes += defined[at] ? data[at] : '\0';
      history.is_defined.push_back(defined[at]);
    }
    state_.apply(history, history.events.emplace_back(event));
  }

  // The history goes on at the first statement after the gap.
  void cross_gap() {
    std::vector<std::uint64_t> last = log_.last_in_gap;
    group_.local_writes.lose_track();
    for (std::uint64_t count = log_.entries_in_gap; !rest_.empty(); ++count) {
      const Entry entry = take_entry();
      if (entry.point.kind != Point::Kind::reach) {
        last[entry.id] = entry.where + 1;
        continue;
      }
      const std::vector<Event> events =
          events_over_gap(program_, group_.points, history, {last, count, entry.point.site});
      for (const Event& event : events)
        add(event);
      spoilt_.cross_gap(last, events, state_.frames().size());
      calls_.assign(state_.frames().size(), Call());
      copies_.clear();
      return;
    }
    history.events_left_out += log_.entries_in_gap;
  }

  void note_invalid(const Point& point) {
    require(!calls_.empty());
    const bool writes = point.kind == Point::Kind::invalid_write;
    if (writes)
      calls_.back().skips_write = true;
    else
      spoilt_.note_invalid_read(*last_point_);
    add({.kind = writes ? Event::Kind::invalid_write : Event::Kind::invalid_read,
         .id = none,
         .offset = point.line});
  }

  void note_read(const Entry& entry) {
    require(!calls_.empty());
    std::vector<Target> targets;
    for (const auto& target : targets_of(entry, size_of_type(entry.point)))
      if (target && is_in_bounds(*target))
        targets.push_back(*target);
    spoilt_.note_read(entry.point, targets);
  }

  void read(const Entry& entry) {
    const Point& point = entry.point;
    switch (point.kind) {
    case Point::Kind::invalid_read:
    case Point::Kind::invalid_write:
      return note_invalid(point);
    case Point::Kind::other_finding:
      return;
    case Point::Kind::read:
      return note_read(entry);
    case Point::Kind::collective:
      require(!calls_.empty());
      return spoilt_.note_collective(entry.id);
    case Point::Kind::sub_group_barrier:
      return add({.kind = Event::Kind::sub_group_barrier, .id = none, .offset = entry.where});
    case Point::Kind::reach:
      require(!calls_.empty());
      calls_.back().skips_write = false;
      spoilt_.reach(point);
      return add({.kind = Event::Kind::reach, .id = point.site});
    case Point::Kind::barrier:
      return add({.kind = Event::Kind::barrier, .id = point.site});
    case Point::Kind::enter:
      return enter(entry);
    case Point::Kind::leave:
      return leave(entry);
    case Point::Kind::address:
    case Point::Kind::constant:
      return locate(entry);
    case Point::Kind::copy:
      note_read(entry);
      return copy(entry);
    case Point::Kind::match:
    case Point::Kind::late_match:
    case Point::Kind::constant_match:
      require(!calls_.empty());
      matches.try_emplace(point.kind, history.events.size());
      if (point.condition != none)
        history.held.push_back({static_cast<Id>(history.events.size()), point.condition});
      return;
    case Point::Kind::pixel:
      require(!calls_.empty());
      return add({.kind = Event::Kind::pixel,
                  .id = point.region,
                  .type = point.type,
                  .offset = entry.where},
                 entry.data, defined_bytes(entry, {}));
    default:
      require(point.kind != Point::Kind::call);
      return point.kind == Point::Kind::async_copy && follows_fault() ? skip_copy(entry)
                                                                      : write(entry);
    }
  }

  void enter(const Entry& entry) {
    if (!calls_.empty()) {
      require(entry.where < group_.points.size());
      add({.kind = Event::Kind::call, .id = group_.points[entry.where].site});
    }
    calls_.push_back({calls_.empty() ? none : static_cast<Id>(entry.where)});
    spoilt_.enter(calls_.back().point);
    add({.kind = Event::Kind::enter, .id = entry.point.site});
  }

  void leave(const Entry& entry) {
    require(!calls_.empty());
    const Mask defined = defined_bytes(entry, {entry.id});
    add({.kind = Event::Kind::leave, .id = entry.point.site, .type = entry.point.type}, entry.data,
        defined);
    if (const Id call = calls_.back().point;
        call != none && group_.points[call].receiver.point != none)
      copies_[group_.points[call].receiver] = defined;
    calls_.pop_back();
    spoilt_.leave(entry.point);
  }

  void locate(const Entry& entry) {
    Region& region = program_.regions[entry.point.region];
    if (entry.point.kind == Point::Kind::constant)
      region.first_contents = entry.data;
    if (!region.is_private())
      region.address = entry.where;
    else if (const Pointer known = state_.resolve(region.space, entry.where);
             known.region != entry.point.region || known.offset != 0)
      add({.kind = Event::Kind::address, .id = entry.point.region, .offset = entry.where});
  }

  // One for each lane of a swizzle, or else a single one of SIZE bytes.
  std::vector<std::optional<Target>> targets_of(const Entry& entry, std::size_t size) const {
    Target target = {entry.point.region, entry.where, size};
    if (target.region == none)
      if (const Pointer pointer = state_.resolve(entry.point.space, entry.where);
          pointer.region != none)
        target = {pointer.region, pointer.offset, size};
    if (entry.point.lanes.empty())
      return {target};
    const std::size_t lane_size = size_of_type(entry.point);
    std::vector<std::optional<Target>> lanes;
    for (const Id lane : entry.point.lanes)
      if (lanes.emplace_back(); lane != none)
        lanes.back() = Target{target.region, target.offset + lane * lane_size, lane_size};
    return lanes;
  }

  bool is_in_bounds(const Target& target) const {
    const std::uint64_t size = target.region == none ? 0 : program_.regions[target.region].size;
    return target.offset < size && target.size <= size - target.offset;
  }

  // Which bytes of the target hold a value now. Buffers always do.
  Mask present_bytes(const Target& target) {
    Mask mask(target.size, true);
    if (!is_in_bounds(target))
      return mask;
    if (program_.regions[target.region].is_private()) {
      const Value value = state_.read(target.region, target.offset, target.size);
      for (std::size_t at = 0; at < mask.size(); ++at)
        mask[at] = value.states[at] != ByteState::unwritten;
    } else if (program_.regions[target.region].space == AddressSpace::local) {
      return group_.local_writes.note_copy(target, this);
    }
    return mask;
  }

  void copy(const Entry& entry) {
    const std::size_t size = size_of_type(entry.point);
    Mask mask;
    for (const auto& target : targets_of(entry, size)) {
      const Mask part = target ? present_bytes(*target) : Mask(size, false);
      mask.insert(mask.end(), part.begin(), part.end());
    }
    copies_[entry.point.receiver] = std::move(mask);
  }

  Mask defined_bytes(const Entry& entry, const Receiver& receiver) {
    if (entry.data.empty())
      return {};
    const Mask& of_type = group_.mask_of(entry.point.type, entry.point.members);
    Mask mask(entry.data.size());
    const bool has_meaning = !spoilt_.has_operand(entry.point);
    for (std::size_t at = 0; at < mask.size(); ++at)
      mask[at] = has_meaning && of_type[at % of_type.size()];
    if (const auto copied = copies_.extract(receiver))
      keep_only(mask, copied.mapped());
    return mask;
  }

  void write(const Entry& entry) {
    const Point& point = entry.point;
    require(!calls_.empty());
    if (entry.data.empty())
      return;
    Receiver receiver = {entry.id};
    if (point.kind == Point::Kind::parameter) {
      receiver = {calls_.back().point, point.argument};
      if (const auto memory = group_.memory_of.find(point.region); memory != group_.memory_of.end())
        program_.regions[memory->second].address = load<std::uint64_t>(entry.data.data());
    }
    const bool is_skipped = std::exchange(calls_.back().skips_write, false);
    const bool is_atomic =
        point.kind == Point::Kind::atomic || point.kind == Point::Kind::failed_exchange;
    if (is_atomic || point.kind == Point::Kind::update) { // These read what they change.
      note_read(entry);
      if (is_skipped)
        spoilt_.spoil_result(point);
    }
    Mask defined = defined_bytes(entry, receiver);
    // Of a write that was not made, the log has only an assigned number.
    if (is_skipped && (point.kind != Point::Kind::write || point.form != Point::Form::value))
      defined.assign(defined.size(), false);
    std::size_t at = 0;
    for (const auto& target : targets_of(entry, entry.data.size() / (is_atomic ? 2 : 1))) {
      const std::size_t size = point.lanes.empty() ? entry.data.size() : size_of_type(point);
      require(at + size <= entry.data.size());
      const auto first = defined.begin() + static_cast<std::ptrdiff_t>(at);
      if (target)
        write_to(*target, point, entry.data.substr(at, size),
                 Mask(first, first + static_cast<std::ptrdiff_t>(size)), is_skipped);
      at += size;
    }
  }

  bool follows_fault() const {
    return last_point_ && (last_point_->kind == Point::Kind::invalid_read ||
                           last_point_->kind == Point::Kind::invalid_write);
  }

  // What the copy should have written has no value.
  void skip_copy(const Entry& entry) {
    require(!calls_.empty() && entry.data.size() == sizeof(std::uint32_t));
    calls_.back().skips_write = false;
    const std::uint64_t end = entry.where + load<std::uint32_t>(entry.data.data());
    for (Id id = 0; id < program_.regions.size(); ++id) {
      const Region& region = program_.regions[id];
      if (region.space != entry.point.space || !region.address)
        continue;
      const std::uint64_t first = std::max(entry.where, *region.address),
                          last = std::min(end, *region.address + region.size);
      if (first >= last)
        continue;
      const Target target = {id, first - *region.address, last - first};
      write_to(target, entry.point, std::string(target.size, '\0'), Mask(target.size), false);
      group_.spoilt.set(target, true);
    }
  }

  void write_to(const Target& target, const Point& point, std::string_view data, Mask defined,
                bool is_skipped) {
    Event event = {.kind = Event::Kind::write,
                   .id = target.region,
                   .type = point.type,
                   .offset = target.offset};
    if (is_skipped || !is_in_bounds(target)) {
      event.kind = Event::Kind::stray_write;
      return add(event, data.substr(0, target.size), defined);
    }
    if (point.kind == Point::Kind::update)
      keep_only(defined, present_bytes(target));
    if (point.kind == Point::Kind::async_copy)
      event.kind = Event::Kind::async_copy;
    if (point.kind == Point::Kind::atomic)
      event.kind = Event::Kind::atomic;
    if (point.kind == Point::Kind::failed_exchange)
      event.kind = Event::Kind::failed_exchange;
    event.is_result_used = point.is_result_used;
    event.is_sum = point.is_sum;
    add(event, data, defined);
    if (event.changes_region())
      spoilt_.note_write(point, target);
    if (event.changes_region() && program_.regions[target.region].space == AddressSpace::local)
      group_.local_writes.note_write(target, defined, this);
  }

  // A frame, and what has gone wrong in its statement.
  struct Call {
    Id point = none; // That of the call that made it, if that is known.
    bool skips_write = false;
  };

  Group& group_;
  Program& program_;
  const WorkItemLog& log_;
  std::string_view rest_;
  EventChecker checker_;
  PrivateState state_;
  std::vector<Call> calls_;
  SpoiltValues spoilt_;
  const Point* last_point_ = nullptr;
  std::map<Receiver, Mask> copies_;
};

// Phase by phase, as a work-item may copy what another wrote before a barrier.
LoggedGroup read_group(const std::vector<WorkItemLog>& logs, Group group) {
  using Pause = WorkItemReader::Pause;
  std::deque<WorkItemReader> readers;
  std::vector<WorkItemReader*> running, waiting;
  running.reserve(logs.size());
  for (const WorkItemLog& log : logs)
    running.push_back(&readers.emplace_back(group, log));
  for (; !running.empty(); group.local_writes.pass_barrier()) {
    while (!running.empty())
      std::erase_if(running, [&](WorkItemReader* reader) {
        const Pause pause = reader->read_on();
        if (pause == Pause::barrier)
          waiting.push_back(reader);
        return pause != Pause::sub_group_barrier;
      });
    running.swap(waiting);
  }

  LoggedGroup logged;
  for (WorkItemReader& reader : readers) {
    logged.histories.push_back(std::move(reader.history));
    logged.matches.push_back(std::move(reader.matches));
  }
  return logged;
}

} // namespace

LoggedGroup read_logs(const std::vector<WorkItemLog>& logs, const std::vector<Point>& points,
                      const std::map<Id, Id>& memory_of, Program& program, bool are_others_spoilt) {
  check_program(program);
  Hindsight hindsight;
  for (bool is_first = true;; is_first = false) {
    const SpoiltCollectives before = hindsight.spoilt_collectives;
    LoggedGroup logged =
        read_group(logs, {points, memory_of, program, hindsight, SpoiltBytes(are_others_spoilt)});
    if (hindsight.spoilt_collectives == before && (!is_first || hindsight.racing.empty()))
      return logged;
  }
}

} // namespace cldbg::recording
