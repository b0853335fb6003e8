#include "lib/debug/replay/registers.hpp"

#include "lib/observe/recording/layout.hpp"

#include <algorithm>
#include <cstring>

namespace cldbg::replay {
namespace {

constexpr std::size_t word = 8;
// Offsets in gdb's list.
constexpr std::size_t rax = 0, rdx = 3 * word, rbp = 6 * word, rsp = 7 * word, rip = 16 * word;
constexpr std::size_t xmm0 = 276, xmm1 = xmm0 + 2 * word, all_registers = xmm1 + 2 * word;

// How the System V ABI returns a value of at most two words, as gdb understands it.
struct Passing {
  bool starts_with_integer = false;
  bool is_misaligned = false;

  void add(const SourceType& type, std::size_t offset) {
    if (recording::has_elements(type)) {
      for (std::size_t at = 0; at < type.count && type.parts[0].size > 0; ++at)
        add(type.parts[0], offset + at * type.parts[0].size);
      return;
    }
    for (const SourceType& member : type.parts)
      add(member, offset + member.member_offset);
    if (!type.parts.empty() || type.size == 0)
      return;
    const auto scalar = recording::scalar_of(type);
    starts_with_integer |= offset < word && !(scalar && is_floating(*scalar));
    is_misaligned |= offset % type.size != 0;
  }
};

void put(Value& registers, std::size_t offset, const Value& value) {
  std::ranges::copy(value.bytes, &registers.bytes[offset]);
  std::ranges::copy(value.states, &registers.states[offset]);
}

void put(Value& registers, std::size_t offset, Address address) {
  Value value = Value::filled(word, ByteState::defined);
  std::memcpy(value.bytes.data(), &address, word);
  put(registers, offset, value);
}

void put_result(Value& registers, const SourceType& type, const Value& result) {
  Passing passing;
  if (type.size <= 2 * word)
    passing.add(type, 0);
  if (type.size > 2 * word || passing.is_misaligned)
    return put(registers, rax, result_address);
  Value both = Value::filled(2 * word, ByteState::defined);
  put(both, 0, result);
  // gdb knows no register in part, so one is defined only if all its bytes are.
  const auto put_word = [&](std::size_t offset, std::size_t index, std::size_t size) {
    if (both.state_of(index * word, word) == ByteState::defined) {
      put(registers, offset, Value::filled(size, ByteState::defined));
      put(registers, offset, both.part(index * word, word));
    }
  };
  // The second word goes to the next free register of its class, whichever that is.
  put_word(passing.starts_with_integer ? rax : xmm0, 0,
           passing.starts_with_integer ? word : 2 * word);
  put_word(passing.starts_with_integer ? rdx : rax, 1, word);
  put_word(passing.starts_with_integer ? xmm0 : xmm1, 1, 2 * word);
  // A debugger may also know that one register holds a whole vector.
  if (!passing.starts_with_integer && both.state_of(0, 2 * word) == ByteState::defined)
    put(registers, xmm0, both);
}

} // namespace

Value registers_at(const Timeline& timeline, Memory& memory, Moment moment) {
  const Footprint& footprint = timeline.footprint(moment);
  const Skeleton::Function& function = timeline.function(footprint);
  Value registers = Value::filled(all_registers, ByteState::not_recorded);
  put(registers, rip, footprint.pc());
  if (timeline.is_entry(footprint)) { // Only the return address has been pushed.
    put(registers, rbp, memory.read(moment, function.frame, word));
    put(registers, rsp, function.frame + word);
  } else {
    put(registers, rbp, function.frame);
    put(registers, rsp, function.frame);
  }
  if (const recording::Event* result = timeline.result(moment)) {
    const SourceType& type = timeline.program().types[result->type];
    put_result(registers, type, memory.read(moment, result_address, type.size));
  }
  return registers;
}

} // namespace cldbg::replay
