#include "lib/observe/layer/memory_records.hpp"

#include "lib/observe/layer/declarations.hpp"
#include "lib/observe/layer/image_queries.hpp"

namespace cldbg::layer {
namespace {

bool is_image(cl_mem memory) {
  const auto type = ask<cl_mem_object_type>(next.clGetMemObjectInfo, memory, CL_MEM_TYPE);
  return type != CL_MEM_OBJECT_BUFFER && type != CL_MEM_OBJECT_PIPE;
}

std::size_t bytes_in(cl_mem memory) {
  return ask<std::size_t>(next.clGetMemObjectInfo, memory, CL_MEM_SIZE);
}

MemoryFacts::Access access_by(cl_mem_flags flags) {
  return flags & CL_MEM_READ_ONLY    ? MemoryFacts::Access::read_only
         : flags & CL_MEM_WRITE_ONLY ? MemoryFacts::Access::write_only
                                     : MemoryFacts::Access::any;
}

std::size_t distance_from(const KnownMemory& allocation, const void* pointer) {
  return static_cast<const char*>(pointer) - static_cast<const char*>(allocation.whole);
}

} // namespace

MemoryUse MemoryRecords::add(cl_mem memory) {
  MemoryUse place = {memory};
  auto* parent = ask<cl_mem>(next.clGetMemObjectInfo, memory, CL_MEM_ASSOCIATED_MEMOBJECT);
  if (parent)
    place = place_of(parent);
  place.begin += ask<std::size_t>(next.clGetMemObjectInfo, memory, CL_MEM_OFFSET);
  place.end = place.begin + (!parent && is_image(memory) ? pixels_in(memory) : bytes_in(memory));
  unwritten_.erase(memory);
  return places_[memory] = place;
}

void MemoryRecords::add_shared(const void* pointer, cl_mem_flags flags, std::size_t size) {
  shared_[pointer] = {pointer, 0, size, {access_by(flags)}};
  unwritten_.erase(pointer);
}

void MemoryRecords::forget_shared(const void* pointer) {
  shared_.erase(pointer);
  unwritten_.erase(pointer);
}

MemoryUse MemoryRecords::place_of(cl_mem memory) const {
  const auto found = places_.find(memory);
  return found == places_.end() ? MemoryUse() : found->second;
}

// An extension's function may have made it unseen, perhaps with the handle of an earlier object.
KnownMemory MemoryRecords::known(cl_mem memory) {
  MemoryUse place = place_of(memory);
  if (!place.memory || (!is_image(memory) && place.end - place.begin != bytes_in(memory)))
    place = add(memory);
  const auto flags = ask<cl_mem_flags>(next.clGetMemObjectInfo, memory, CL_MEM_FLAGS);
  if (const MemoryFacts declared = declared_facts(memory); !declared.is_plain())
    return {place.memory, place.begin, place.end, declared};
  return {place.memory, place.begin, place.end, {access_by(flags), unwritten_in(place)}};
}

// A pointer may also point to the end.
const KnownMemory* MemoryRecords::allocation_at(const void* pointer) const {
  const auto after = shared_.upper_bound(pointer);
  if (after == shared_.begin())
    return nullptr;
  const KnownMemory& memory = std::prev(after)->second;
  return distance_from(memory, pointer) <= memory.end ? &memory : nullptr;
}

std::optional<KnownMemory> MemoryRecords::shared_at(const void* pointer) const {
  const KnownMemory* found = allocation_at(pointer);
  if (!found)
    return std::nullopt;
  KnownMemory memory = *found;
  memory.facts.unwritten = unwritten_in({memory.whole, 0, memory.end});
  return memory;
}

Stretches MemoryRecords::unwritten_in(const MemoryUse& use) const {
  const auto found = unwritten_.find(use.memory);
  return found == unwritten_.end() ? Stretches() : part_of(found->second, use.begin, use.end);
}

bool MemoryRecords::is_all_unwritten(const MemoryUse& use) const {
  std::size_t bytes = 0;
  for (const auto& [begin, end] : unwritten_in(use))
    bytes += end - begin;
  return bytes > 0 && bytes == use.end - use.begin;
}

void MemoryRecords::mark_written(const MemoryUse& use, const Stretches& left) {
  Stretches& stretches = unwritten_[use.memory];
  replace_part(stretches, use.begin, use.end, left);
  if (stretches.empty())
    unwritten_.erase(use.memory);
}

void MemoryRecords::mark_shared_written(const void* pointer, std::size_t size) {
  if (const KnownMemory* memory = allocation_at(pointer)) {
    const std::size_t begin = distance_from(*memory, pointer);
    mark_written({memory->whole, begin, begin + size});
  }
}

void MemoryRecords::mark_all_shared_written() {
  for (const auto& [first, memory] : shared_)
    unwritten_.erase(first);
}

} // namespace cldbg::layer
