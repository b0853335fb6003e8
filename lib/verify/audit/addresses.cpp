#include "lib/verify/audit/addresses.hpp"

#include "lib/observe/recording/layout.hpp"

#include <algorithm>
#include <cstdlib>

namespace cldbg::audit {
namespace {

using recording::ByteState;
using recording::Pointer;
using recording::Region;

// The first bytes that a pointer leads to.
struct Target {
  Id region = 0;
  std::uint64_t offset = 0;
  recording::Value value;
  bool may_end_other = false; // In the recorded run, another region ends here.
};

std::optional<Target> target_of(const Playback& playback, Id variable) {
  const recording::Program& program = playback.recording().program;
  const recording::Value value = playback.read(variable);
  if (value.state_of(0, value.bytes.size()) != ByteState::defined)
    return std::nullopt;
  const Pointer pointer =
      playback.pointer_in(program.types[program.regions[variable].type], value, 0);
  // Addresses differ from run to run, and so do the bytes of what holds one.
  if (pointer.kind != Pointer::Kind::into_region ||
      recording::holds_pointer(program.types[program.regions[pointer.region].type]))
    return std::nullopt;
  const std::size_t size =
      std::min<std::uint64_t>(target_size, program.regions[pointer.region].size - pointer.offset);
  return Target{pointer.region, pointer.offset, playback.read(pointer.region, pointer.offset, size),
                pointer.also_end_of != recording::none};
}

// Whether each byte that WANTED defines lies in MEMORY, from START on.
bool holds_at(const recording::Value& memory, std::size_t start, const recording::Value& wanted) {
  for (std::size_t at = 0; at < wanted.bytes.size(); ++at)
    if (wanted.states[at] == ByteState::defined &&
        (start + at >= memory.bytes.size() || memory.states[start + at] != ByteState::defined ||
         memory.bytes[start + at] != wanted.bytes[at]))
      return false;
  return true;
}

bool has_found(const ask::Answer& found, const Target& target) {
  auto bytes = recording::Value::filled(target_size, ByteState::defined);
  store(bytes.bytes.data(), std::strtoull(found.text.c_str(), nullptr, 10));
  return found.kind == ask::Answer::Kind::value && holds_at(bytes, 0, target.value);
}

// A run of one byte, such as zeros, may also lie in memory that the recording knows nothing of.
bool is_monotonous(const recording::Value& value) {
  std::set<char> bytes;
  for (std::size_t at = 0; at < value.bytes.size(); ++at)
    if (value.states[at] == ByteState::defined)
      bytes.insert(value.bytes[at]);
  return bytes.size() < 2;
}

// Whether the target's bytes lie nowhere else in the regions that IS_RIVAL accepts.
template <class IsRival>
bool is_landmark(const Target& target, const Playback& playback, IsRival is_rival) {
  if (is_monotonous(target.value))
    return false;
  const std::vector<Region>& regions = playback.recording().program.regions;
  for (Id id = 0; id < regions.size(); ++id) {
    if (regions[id].size == 0 || !is_rival(id))
      continue;
    const recording::Value memory = playback.read(id);
    for (std::size_t start = 0; start < memory.bytes.size(); ++start)
      if (holds_at(memory, start, target.value) && (id != target.region || start != target.offset))
        return false;
  }
  return true;
}

Addresses buffer_addresses(const Accounts& accounts) {
  Addresses addresses;
  const std::vector<Region>& regions = accounts.recording.program.regions;
  for (Id id = 0; id < regions.size(); ++id)
    if (const auto buffer = accounts.replies.buffers.find(regions[id].name);
        regions[id].role == Region::Role::argument_memory &&
        buffer != accounts.replies.buffers.end())
      addresses[id] = buffer->second;
  return addresses;
}

// Of a group's array, only the first element is followed.
void add_landmark(const Accounts& accounts, const ask::Visit& visit, const LineVariable& variable,
                  const Playback& playback, Addresses& addresses) {
  if (!variable.value_question || !variable.target_question ||
      visit.answers[*variable.value_question].kind != ask::Answer::Kind::value)
    return;
  const auto is_unplaced = [&](Id id) {
    return !accounts.recording.program.regions[id].is_private() && !addresses.contains(id);
  };
  const std::optional<Target> target = target_of(playback, variable.region);
  if (!target || !is_unplaced(target->region))
    return;
  const ShownValue shown = accounts.read(visit.answers[*variable.value_question], variable.region);
  const std::optional<std::size_t> question = shown.form == ShownValue::Form::group_array
                                                  ? variable.first_target_question
                                                  : variable.target_question;
  if (!question || shown.scalars.empty() || shown.scalars[0].state != ShownScalar::State::number)
    return;
  const std::uint64_t address = shown.scalars[0].bits;
  if (!lies_in_placed_region(address, accounts.recording.program, addresses) &&
      has_found(visit.answers[*question], *target) && is_landmark(*target, playback, is_unplaced))
    addresses[target->region] = address - target->offset;
}

} // namespace

// Only a line's first hit has a moment that is known before the visits are matched.
Addresses find_addresses(const Accounts& accounts) {
  std::vector<const ask::Visit*> visits;
  std::vector<Moment> moments;
  for (const ask::Visit& visit : accounts.replies.visits)
    if (const Line& line = accounts.lines[visit.stop]; visit.hit == 1 && !line.moments.empty()) {
      visits.push_back(&visit);
      moments.push_back(line.moments.front());
    }
  Addresses addresses = buffer_addresses(accounts);
  visit_moments(accounts.recording, moments, [&](std::size_t at, const Playback& playback) {
    for (const LineVariable& variable : accounts.lines[visits[at]->stop].variables)
      add_landmark(accounts, *visits[at], variable, playback, addresses);
  });
  return addresses;
}

std::set<Id> written_regions(const Recording& recording) {
  std::set<Id> regions;
  for (const auto& phase : recording.shared_changes)
    for (const auto& [work_item, event, sub_phase] : phase)
      regions.insert(recording.histories[work_item].events[event].id);
  return regions;
}

// Where the bytes change, optimised code may not have stored them yet. A private variable has no
// lasting address, so a pointer to one needs its proof at each stop.
Agreement compare_target(const ask::Answer& found, const Playback& playback, Id variable,
                         const std::set<Id>& written) {
  const std::optional<Target> target = target_of(playback, variable);
  if (!target)
    return Agreement::unsure;
  const auto is_private = [&](Id id) {
    return playback.recording().program.regions[id].is_private();
  };
  if (has_found(found, *target))
    return is_private(target->region) && is_landmark(*target, playback, is_private)
               ? Agreement::same
               : Agreement::unsure;
  const bool is_refuted =
      found.kind == ask::Answer::Kind::value
          ? !is_private(target->region) && !written.contains(target->region)
          : target->value.bytes.size() == target_size && found.text.starts_with("Cannot access");
  return is_refuted && !target->may_end_other ? Agreement::differs : Agreement::unsure;
}

} // namespace cldbg::audit
