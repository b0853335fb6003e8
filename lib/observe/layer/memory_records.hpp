// Where each of the program's buffers and images lies, and which of its bytes nothing has written.
#pragma once

#include "lib/observe/layer/command_order.hpp"
#include "lib/observe/layer/layer.hpp"
#include "lib/opencl/launch/memory_facts.hpp"

#include <optional>

namespace cldbg::layer {

// A buffer, an image or an allocation of shared virtual memory.
struct KnownMemory {
  const void* whole = nullptr;    // The object that it is a part of, or itself.
  std::size_t begin = 0, end = 0; // In the whole, which counts pixels if it is an image.
  MemoryFacts facts;              // They count from BEGIN.
};

// A runtime gives a released handle to a new object, whose records then replace the old ones.
class MemoryRecords {
public:
  // Each counts as written until mark_written says otherwise. The first returns place_of(MEMORY).
  MemoryUse add(cl_mem memory);
  void add_shared(const void* pointer, cl_mem_flags flags, std::size_t size);
  void forget_shared(const void* pointer);

  // The object, as a range of its whole. That is null if it is no object.
  MemoryUse place_of(cl_mem memory) const;
  KnownMemory known(cl_mem memory);
  std::optional<KnownMemory> shared_at(const void* pointer) const;

  Stretches unwritten_in(const MemoryUse& use) const;
  bool is_all_unwritten(const MemoryUse& use) const;
  // LEFT is what stays unwritten of it.
  void mark_written(const MemoryUse& use, const Stretches& left = {});
  void mark_shared_written(const void* pointer, std::size_t size);
  void mark_all_shared_written();
  void mark_all_written() { unwritten_.clear(); }

private:
  const KnownMemory* allocation_at(const void* pointer) const;

  std::map<cl_mem, MemoryUse> places_;
  std::map<const void*, KnownMemory> shared_;  // By the first byte.
  std::map<const void*, Stretches> unwritten_; // By the whole.
};

} // namespace cldbg::layer
