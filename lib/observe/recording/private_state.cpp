#include "lib/observe/recording/private_state.hpp"

#include <utility>

namespace cldbg::recording {

PrivateState::PrivateState(const Program& program) : program_(&program) {
  for (Id id = 0; id < program.regions.size(); ++id)
    if (!program.regions[id].is_private())
      shared_regions_.push_back(id);
}

void PrivateState::apply(const History& history, const Event& event) {
  if (std::exchange(has_left_, false))
    leave_function();
  switch (event.kind) {
  case Event::Kind::reach:
  case Event::Kind::gap:
    move_to(event.id);
    break;
  case Event::Kind::call:
    frames_.back().call = event.id;
    break;
  case Event::Kind::enter:
    frames_.push_back({event.id});
    alive_.emplace_back();
    break;
  case Event::Kind::leave:
    move_to(event.id);
    has_left_ = true;
    break;
  case Event::Kind::address:
    set_address(event.id, event.offset);
    break;
  case Event::Kind::forget:
    instance_of(event.id).value =
        Value::filled(program_->regions[event.id].size, ByteState::not_recorded);
    break;
  default:
    if (!event.changes_region() || !program_->regions[event.id].is_private())
      break;
    Value& value = instance_of(event.id).value;
    if (value.bytes.empty())
      value = Value::filled(program_->regions[event.id].size, ByteState::unwritten);
    for (std::size_t at = 0; at < event.changed_size(); ++at) {
      value.bytes[event.offset + at] = history.bytes[event.data + at];
      value.states[event.offset + at] =
          history.is_defined[event.data + at] ? ByteState::defined : ByteState::unwritten;
    }
  }
}

PrivateState::Instance& PrivateState::instance_of(Id region) {
  const auto [entry, is_new] = variables_.try_emplace(region);
  if (const Extent lifetime = program_->regions[region].lifetime; is_new)
    alive_.back().emplace(lifetime.end - lifetime.begin, region);
  return entry->second;
}

// A variable whose block is left is unwritten when a loop enters the block again. The blocks of a
// frame's living variables all hold its last site, so they nest, and the shortest is left first.
void PrivateState::move_to(Id site) {
  const std::uint32_t offset = program_->sites[site].place.offset;
  auto& alive = alive_.back();
  while (!alive.empty() && !program_->regions[alive.begin()->second].lifetime.contains(offset))
    variables_.erase(alive.extract(alive.begin()).value().second);
  frames_.back().site = site;
}

void PrivateState::leave_function() {
  for (const auto& [length, variable] : alive_.back())
    variables_.erase(variable);
  alive_.pop_back();
  frames_.pop_back();
  frames_.back().call = none;
}

// A compiler reuses the place of a variable that is no longer needed.
void PrivateState::set_address(Id region, std::uint64_t address) {
  for (auto& [id, instance] : variables_)
    if (instance.address && *instance.address < address + program_->regions[region].size &&
        address < *instance.address + program_->regions[id].size)
      instance.address.reset();
  instance_of(region).address = address;
}

Value PrivateState::read(Id region, std::uint64_t offset, std::size_t size) const {
  const auto variable = variables_.find(region);
  if (variable == variables_.end() || variable->second.value.bytes.empty())
    return Value::filled(size, ByteState::unwritten);
  return variable->second.value.part(offset, size);
}

Pointer PrivateState::find(AddressSpace space, std::uint64_t address) const {
  Pointer pointer;
  Id ends_here = none;
  const auto consider = [&](Id id, std::optional<std::uint64_t> start) {
    if (!start || address < *start)
      return;
    if (address - *start < program_->regions[id].size)
      pointer = {Pointer::Kind::into_region, id, address - *start};
    else if (address - *start == program_->regions[id].size)
      ends_here = id;
  };
  // One buffer may be passed both as __global and as __constant.
  const auto pool_of = [](AddressSpace of) {
    return of == AddressSpace::constant ? AddressSpace::global : of;
  };
  if (space == AddressSpace::private_memory)
    for (const auto& [id, instance] : variables_)
      consider(id, instance.address);
  else
    for (const Id id : shared_regions_)
      if (const Region& region = program_->regions[id]; pool_of(region.space) == pool_of(space))
        consider(id, region.address);

  if (pointer.region == none && ends_here != none)
    return {Pointer::Kind::into_region, ends_here, program_->regions[ends_here].size};
  pointer.also_end_of = ends_here;
  return pointer;
}

Pointer PrivateState::resolve(AddressSpace space, std::uint64_t address) const {
  Pointer pointer = find(space, address);
  const PointerBits& bits = program_->pointer_bits;
  if (pointer.region == none && address == (space == AddressSpace::local ? bits.local_null : 0))
    return {Pointer::Kind::null};
  // A generic pointer is listed as a private one.
  if (space == AddressSpace::private_memory)
    for (const auto& [other, added] : {std::pair{space, bits.added_to_private},
                                       {AddressSpace::global, 0},
                                       {AddressSpace::local, bits.added_to_local}})
      if (pointer.region == none)
        pointer = find(other, address - added);
  return pointer;
}

} // namespace cldbg::recording
