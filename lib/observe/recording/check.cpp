#include "lib/observe/recording/check.hpp"

#include "lib/observe/recording/archive.hpp"
#include "lib/observe/recording/layout.hpp"

#include <algorithm>
#include <utility>

namespace cldbg::recording {
namespace {

using Kind = SourceType::Kind;

void require(bool condition, const char* fault) {
  if (!condition)
    throw damaged_recording(fault);
}

bool lies_within(std::uint64_t offset, std::uint64_t size, std::uint64_t whole) {
  return offset <= whole && size <= whole - offset;
}

bool is_none_or_below(Id id, std::size_t limit) {
  return id == none || id < limit;
}

void check_declared_type(const Program& program, Id id) {
  const DeclaredType& type = program.declared_types[id];
  const bool needs_target = type.kind != DeclaredType::Kind::built_in &&
                            type.kind != DeclaredType::Kind::structure &&
                            type.kind != DeclaredType::Kind::union_type;
  bool is_sound = !needs_target || type.target < id;
  if (type.kind == DeclaredType::Kind::definition)
    for (const DeclaredType::Member& member : type.members)
      is_sound &= member.type < id && lies_within(member.value, member.size, type.size);
  require(is_sound && type.size <= INT64_MAX, "a type refers to something that is not there");
}

void check_layout(const SourceType& type) {
  constexpr const char* fault = "a type's parts do not fit its size";
  require(type.size <= INT64_MAX, fault);
  if (type.kind == Kind::scalar)
    require(scalar_of(type) && size_of(*scalar_of(type)) == type.size, fault);
  if (type.kind == Kind::pointer)
    require(type.size == pointer_size, fault);
  if (has_elements(type))
    require(type.parts.size() == 1 &&
                (type.parts[0].size == 0 || type.count <= type.size / type.parts[0].size),
            fault);
  for (const SourceType& part : type.parts) {
    require(has_elements(type) || lies_within(part.member_offset, part.size, type.size), fault);
    check_layout(part);
  }
}

void check_region(const Program& program, Id id) {
  const Region& region = program.regions[id];
  require(region.type < program.types.size() && region.place.file < program.files.size() &&
              is_none_or_below(region.function, program.functions.size()) &&
              is_none_or_below(region.outer, id) &&
              is_none_or_below(region.declared_type, program.declared_types.size()),
          "a variable refers to something that is not there");
  const std::size_t type_size = program.types[region.type].size;
  const auto is_whole = [&](std::size_t size) { return size == 0 || size == region.size; };
  const bool fits_type = region.role == Region::Role::argument_memory
                             ? type_size > 0 && !region.is_private()
                             : region.size == 0 || region.size == type_size;
  require(fits_type && is_whole(region.first_contents.size()) &&
              is_whole(region.changed_by_others.size()) && is_whole(region.last_contents.size()),
          "a variable's contents do not fit its size");
}

void check_launch(const Recording& recording) {
  constexpr const char* fault = "the launch's sizes do not fit together";
  const std::size_t dimensions = recording.global.size();
  require(dimensions >= 1 && dimensions <= 3, fault);
  for (const Sizes& sizes :
       {recording.local, recording.offset, recording.group_origin, recording.group_size})
    require(sizes.size() == dimensions, fault);
  std::size_t work_items = 1;
  for (const std::size_t size : recording.group_size) {
    require(size > 0 && size <= largest_group / work_items, fault);
    work_items *= size;
  }
  require(work_items == recording.histories.size() && recording.chosen < work_items, fault);
}

void check_and_index(Recording& recording, std::uint32_t work_item) {
  History& history = recording.histories[work_item];
  EventChecker checker(recording.program);
  std::uint64_t data = 0;
  std::size_t phase = 0;
  std::uint32_t sub_phase = 0;
  const auto note_incomplete = [&] {
    recording.first_incomplete_phase =
        std::min(recording.first_incomplete_phase.value_or(phase), phase);
  };
  for (std::size_t at = 0; at < history.events.size(); ++at) {
    Event& event = history.events[at];
    checker.check(event);
    event.data = std::exchange(data, data + event.size);
    if (event.kind == Event::Kind::barrier) {
      ++phase;
      sub_phase = 0;
    } else if (event.kind == Event::Kind::sub_group_barrier) {
      ++sub_phase;
      history.sub_group = static_cast<Id>(event.offset);
    } else if (event.kind == Event::Kind::gap) {
      note_incomplete();
    } else if (event.changes_region() && !recording.program.regions[event.id].is_private()) {
      recording.shared_changes.resize(std::max(recording.shared_changes.size(), phase + 1));
      recording.shared_changes[phase].push_back(
          {work_item, static_cast<std::uint32_t>(at), sub_phase});
    }
  }
  require(data == history.bytes.size() && data == history.is_defined.size(),
          "a work-item's data do not fit its events");
  if (history.events_left_out > 0)
    note_incomplete();
}

} // namespace

void EventChecker::check_order(const Event& event) {
  constexpr const char* fault = "a work-item's calls and returns do not nest";
  const Id function =
      event.has_site() || event.kind == Event::Kind::gap ? program_.sites[event.id].function : none;
  const bool must_enter = !std::exchange(has_started_, true) ||
                          std::exchange(is_calling_, event.kind == Event::Kind::call);
  require(must_enter == (event.kind == Event::Kind::enter), fault);
  if (must_enter) {
    require(std::ranges::find(running_, function) == running_.end(), fault);
    running_.push_back(function);
  }
  require(!running_.empty() && (function == none || function == running_.back()), fault);
  if (event.kind == Event::Kind::leave)
    running_.pop_back();
}

void EventChecker::check(const Event& event) {
  const bool may_lack_id = event.kind == Event::Kind::stray_write || event.is_invalid() ||
                           event.kind == Event::Kind::sub_group_barrier;
  const std::size_t ids = event.has_site() || event.kind == Event::Kind::gap
                              ? program_.sites.size()
                              : program_.regions.size();
  require(event.kind <= Event::Kind::failed_exchange || event.type == none,
          "an event's data do not fit its type");
  require((event.id < ids || (may_lack_id && event.id == none)) &&
              (event.type < program_.types.size() || (event.type == none && event.size == 0)),
          "an event refers to something that is not there");
  check_order(event);
  if (event.type != none) {
    const std::size_t type_size = program_.types[event.type].size;
    require(type_size > 0 && event.changed_size() > 0 && event.changed_size() % type_size == 0,
            "an event's data do not fit its type");
  }
  if (event.kind == Event::Kind::forget)
    require(program_.regions[event.id].is_private(), "an event writes outside its variable");
  if (event.changes_region() || event.is_atomic())
    require(event.type != none &&
                lies_within(event.offset, event.changed_size(), program_.regions[event.id].size),
            "an event writes outside its variable");
}

void check_program(const Program& program) {
  std::ranges::for_each(program.types, check_layout);
  for (Id id = 0; id < program.declared_types.size(); ++id)
    check_declared_type(program, id);
  for (const Function& function : program.functions)
    require(function.place.file < program.files.size() &&
                is_none_or_below(function.result, program.declared_types.size()),
            "a function refers to something that is not there");
  std::uint64_t variable_bytes = 0;
  for (Id id = 0; id < program.regions.size(); ++id) {
    check_region(program, id);
    if (program.regions[id].role == Region::Role::argument_memory)
      continue;
    if (!lies_within(variable_bytes, program.regions[id].size, most_variable_bytes))
      throw Error("the kernel's variables take more than the limit of " +
                  std::to_string(most_variable_bytes) + " bytes");
    variable_bytes += program.regions[id].size;
  }
  for (const Site& site : program.sites)
    require(site.function < program.functions.size() && site.place.file < program.files.size() &&
                is_none_or_below(site.innermost, program.regions.size()),
            "a statement refers to something that is not there");
}

void check_and_index(Recording& recording) {
  check_launch(recording);
  check_program(recording.program);
  if (const auto at = recording.chosen_event) {
    const std::vector<Event>& events = recording.histories[recording.chosen].events;
    require(*at < events.size() && events[*at].kind == Event::Kind::reach,
            "the chosen statement is not there");
  }
  recording.shared_changes.clear();
  recording.first_incomplete_phase.reset();
  for (std::uint32_t work_item = 0; work_item < recording.histories.size(); ++work_item)
    check_and_index(recording, work_item);
  for (std::vector<EventPlace>& changes : recording.shared_changes)
    if (!std::ranges::is_sorted(changes, {}, &EventPlace::sub_phase))
      std::ranges::stable_sort(changes, {}, &EventPlace::sub_phase);
}

} // namespace cldbg::recording
