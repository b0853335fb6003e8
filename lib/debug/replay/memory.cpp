#include "lib/debug/replay/memory.hpp"

#include "lib/debug/skeleton/elf.hpp"
#include "lib/observe/recording/layout.hpp"
#include "lib/opencl/clc/scalar.hpp"

#include <algorithm>
#include <cstring>

namespace cldbg::replay {
namespace {

using recording::pointer_size;

constexpr std::size_t least_checkpoint_distance = 256;
// Of the memory that the checkpoints of shared memory stand for. Each byte takes about 16.
constexpr std::uint64_t most_checkpoint_bytes = std::uint64_t{4} << 20;

Value at_most(const Value& value, std::size_t offset, std::size_t size) {
  return value.part(offset, std::min(size, value.bytes.size() - offset));
}

} // namespace

Memory::Memory(const Timeline& timeline) : timeline_(timeline) {
  std::size_t private_bytes = 0;
  std::uint64_t shared_bytes = 1;
  for (Id id = 0; id < timeline.program().regions.size(); ++id) {
    const recording::Region& region = timeline.program().regions[id];
    if (region.size > 0)
      regions_[timeline.skeleton().regions[id]] = id;
    private_bytes += region.is_private() ? region.size : 0;
    shared_bytes += region.is_private() ? 0 : std::min(region.size, most_checkpoint_bytes);
  }
  // Then the checkpoints take less room than the events.
  checkpoint_distance_ = std::max(least_checkpoint_distance, private_bytes / 4);
  most_shared_checkpoints_ = std::max<std::uint64_t>(most_checkpoint_bytes / shared_bytes, 1);
}

Id Memory::region_at(Address address) const {
  const auto next = regions_.upper_bound(address);
  if (next == regions_.begin())
    return none;
  const auto [start, id] = *std::prev(next);
  return address - start < timeline_.program().regions[id].size ? id : none;
}

const recording::PrivateState& Memory::private_state(Moment moment) {
  const std::size_t wanted = timeline_.footprint(moment).events;
  auto& checkpoints = checkpoints_[moment.work_item];
  if (checkpoints.empty())
    checkpoints.emplace_back(timeline_.program());
  const std::size_t last = std::min(wanted / checkpoint_distance_, checkpoints.size() - 1);
  if (!private_ || private_owner_ != moment.work_item || private_->events > wanted ||
      private_->events < last * checkpoint_distance_)
    private_ = {last * checkpoint_distance_, checkpoints[last]};
  private_owner_ = moment.work_item;

  const recording::History& history = timeline_.recording().histories[moment.work_item];
  while (private_->events < wanted) {
    private_->state.apply(history, history.events[private_->events++]);
    if (private_->events == checkpoints.size() * checkpoint_distance_)
      checkpoints.push_back(private_->state);
  }
  return private_->state;
}

// Goes to the last checkpoint before MOMENT.
void Memory::go_back_in_shared_memory(Moment moment) {
  const recording::Recording& recording = timeline_.recording();
  const std::size_t distance =
      std::max(least_checkpoint_distance,
               recording.histories[moment.work_item].events.size() / most_shared_checkpoints_);
  const std::size_t last = timeline_.footprint(moment).events / distance;
  if (shared_checkpoints_.empty())
    shared_checkpoints_.emplace_back(recording, moment.work_item);
  while (shared_checkpoints_.size() <= last) {
    recording::SharedMemory next = shared_checkpoints_.back();
    next.advance_to(shared_checkpoints_.size() * distance);
    shared_checkpoints_.push_back(std::move(next));
  }
  shared_ = shared_checkpoints_[last];
}

const recording::SharedMemory& Memory::shared_memory(Moment moment) {
  const std::size_t wanted = timeline_.footprint(moment).events;
  if (!shared_ || shared_owner_ != moment.work_item) {
    shared_checkpoints_.clear();
    shared_.emplace(timeline_.recording(), moment.work_item);
  } else if (shared_events_ > wanted) {
    go_back_in_shared_memory(moment);
  }
  shared_owner_ = moment.work_item;
  shared_events_ = wanted;
  shared_->advance_to(wanted);
  return *shared_;
}

void Memory::move_pointer(Moment moment, const SourceType& type, std::size_t offset, Value& value) {
  auto address = load<Address>(&value.bytes[offset]);
  const recording::Pointer pointer = private_state(moment).resolve(type.target_space, address);
  if (pointer.kind == recording::Pointer::Kind::into_region)
    address = timeline_.skeleton().regions[pointer.region] + pointer.offset;
  else if (region_at(address) != none) // By chance, and it would show another object's value.
    std::fill_n(&value.states[offset], pointer_size, ByteState::not_recorded);
  std::memcpy(&value.bytes[offset], &address, pointer_size);
}

// An object of TYPE lies at START from the beginning of VALUE, which may have only a part of it.
void Memory::adapt(Moment moment, const SourceType& type, std::int64_t start, Value& value,
                   std::vector<bool>& is_padding, bool moves_pointers) {
  const auto size = static_cast<std::int64_t>(value.bytes.size());
  const auto signed_size = [](const SourceType& of) { return static_cast<std::int64_t>(of.size); };
  if (start >= size || start + signed_size(type) <= 0)
    return;
  if (recording::has_elements(type)) {
    const std::int64_t step = signed_size(type.parts[0]);
    for (std::int64_t at = start < 0 && step > 0 ? -start / step : 0;
         step > 0 && at < static_cast<std::int64_t>(type.count) && start + at * step < size; ++at)
      adapt(moment, type.parts[0], start + at * step, value, is_padding, moves_pointers);
    return;
  }
  // Which member a union holds is not known.
  for (const SourceType& member : type.parts)
    adapt(moment, member, start + static_cast<std::int64_t>(member.member_offset), value,
          is_padding, moves_pointers && type.kind != SourceType::Kind::union_type);
  if (!type.parts.empty())
    return;
  std::fill(is_padding.begin() + std::max<std::int64_t>(start, 0),
            is_padding.begin() + std::min(start + signed_size(type), size), false);
  if (type.kind == SourceType::Kind::pointer && moves_pointers && start >= 0 &&
      start + signed_size(type) <= size && value.state_of(start, type.size) == ByteState::defined)
    move_pointer(moment, type, start, value);
}

// VALUE lies at OFFSET in an array of TYPE.
Value Memory::adapted(Moment moment, const SourceType& type, std::uint64_t offset, Value value,
                      Padding padding) {
  std::vector<bool> is_padding(value.bytes.size(), true);
  const auto size = static_cast<std::int64_t>(type.size);
  for (auto start = -static_cast<std::int64_t>(offset % type.size);
       start < static_cast<std::int64_t>(value.bytes.size()); start += size)
    adapt(moment, type, start, value, is_padding, true);
  for (std::size_t at = 0; at < is_padding.size(); ++at)
    if (is_padding[at] && padding == Padding::defined)
      value.states[at] = ByteState::defined;
  return value;
}

Value Memory::read_region(Moment moment, Id id, std::uint64_t offset, std::size_t size,
                          Padding padding) {
  const recording::Region& region = timeline_.program().regions[id];
  size = std::min<std::uint64_t>(size, region.size - offset);
  // At a function's entry, gdb would look for the parameters in the caller's frame.
  if (region.function != none && timeline_.is_entry(timeline_.footprint(moment)))
    return Value::filled(size, ByteState::unwritten);

  // The bytes around may belong to a pointer too.
  const std::uint64_t first = offset - std::min<std::uint64_t>(offset, pointer_size);
  const std::size_t count = std::min(offset + size + pointer_size, region.size) - first;
  Value value = region.is_private() ? private_state(moment).read(id, first, count)
                                    : shared_memory(moment).read(id, first, count);
  return adapted(moment, timeline_.program().types[region.type], first, std::move(value), padding)
      .part(offset - first, size);
}

// What gdb needs to find each frame's caller.
Value Memory::read_frames(Moment moment, Address address) const {
  const std::vector<Footprint>& footprints = timeline_.track(moment.work_item).footprints;
  for (Id at = moment.footprint; at != none; at = footprints[at].call) {
    const Address offset = address - timeline_.function(footprints[at]).frame;
    if (offset >= 2 * sizeof(Address))
      continue;
    const Skeleton::Function& launcher = timeline_.skeleton().launcher;
    std::array<Address, 2> link = {launcher.frame, launcher.entry + 1};
    if (const Id call = footprints[at].call; call != none)
      link = {timeline_.function(footprints[call]).frame, footprints[call].return_address()};
    Value value = Value::filled(sizeof link, ByteState::defined);
    std::memcpy(value.bytes.data(), link.data(), sizeof link);
    return at_most(value, offset, sizeof link);
  }
  return {};
}

Value Memory::read(Moment moment, Address address, std::size_t size, Padding padding) {
  const Skeleton& skeleton = timeline_.skeleton();
  if (const Id id = region_at(address); id != none)
    return read_region(moment, id, address - skeleton.regions[id], size, padding);
  if (const Address offset = address - cldbg::skeleton::code_address;
      offset < skeleton.written.code.size()) {
    const std::string code = skeleton.written.code.substr(offset, size);
    return {code, std::vector(code.size(), ByteState::defined)};
  }
  if (const auto* result = timeline_.result(moment);
      result && address - result_address < result->size) {
    const Value data = data_of(timeline_.recording().histories[moment.work_item], *result);
    return at_most(adapted(moment, timeline_.program().types[result->type], 0, data, padding),
                   address - result_address, size);
  }
  return at_most(read_frames(moment, address), 0, size);
}

} // namespace cldbg::replay
