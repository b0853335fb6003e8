// What a program knows of a buffer or an image besides its contents. Only a check uses it.
#pragma once

#include <map>
#include <string>
#include <string_view>

namespace cldbg {

// The first byte of each stretch, and the byte after its last. They do not overlap.
using Stretches = std::map<std::size_t, std::size_t>;

// Takes the bytes from BEGIN to END out of STRETCHES, and puts PART there, which counts from BEGIN.
void replace_part(Stretches& stretches, std::size_t begin, std::size_t end,
                  const Stretches& part = {});

// What lies from BEGIN to END, counted from BEGIN.
Stretches part_of(const Stretches& stretches, std::size_t begin, std::size_t end);

struct MemoryFacts {
  enum class Access { any, read_only, write_only }; // For kernels.
  Access access = Access::any;
  Stretches unwritten; // Those of an image count pixels.

  bool is_plain() const { return access == Access::any && unwritten.empty(); }
};

// Takes [read_only:|write_only:][unwritten:BEGIN-END[,BEGIN-END]...:] from the start of TEXT.
// Throws Error.
MemoryFacts take_memory_facts(std::string_view& text);
std::string format_memory_facts(const MemoryFacts& facts);

} // namespace cldbg
