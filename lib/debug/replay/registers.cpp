#include "lib/debug/replay/registers.hpp"

#include "lib/debug/skeleton/results.hpp"

#include <algorithm>
#include <cstring>

namespace cldbg::replay {
namespace {

constexpr std::size_t word = 8;
// Offsets in gdb's list.
constexpr std::size_t rax = 0, rdx = 3 * word, rbp = 6 * word, rsp = 7 * word, rip = 16 * word;
constexpr std::size_t xmm0 = 276, xmm1 = xmm0 + 2 * word, all_registers = xmm1 + 2 * word;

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
  const skeleton::Passing passing = skeleton::passing_of(type);
  const bool starts_with_integer = passing == skeleton::Passing::integer_first;
  if (passing == skeleton::Passing::in_memory)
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
  put_word(starts_with_integer ? rax : xmm0, 0, starts_with_integer ? word : 2 * word);
  put_word(starts_with_integer ? rdx : rax, 1, word);
  put_word(starts_with_integer ? xmm0 : xmm1, 1, 2 * word);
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
