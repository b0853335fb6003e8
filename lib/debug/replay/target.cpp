#include "lib/debug/replay/target.hpp"

#include "lib/debug/replay/packets.hpp"
#include "lib/debug/replay/registers.hpp"
#include "lib/opencl/launch/launch.hpp"

#include <algorithm>
#include <charconv>
#include <fmt/core.h>
#include <utility>

namespace cldbg::replay {
namespace {

constexpr const char* failure = "E01";
constexpr const char* trapped = "T05thread:1;";
// gdb says "Program stopped." to this one, where it has no reason of its own to stop.
constexpr const char* stopped = "T00thread:1;";
constexpr std::uint64_t largest_read = std::uint64_t{1} << 24;

// "ADDRESS,SIZE" in hexadecimal.
Span parse_span(std::string_view text) {
  Span span;
  const char* end = text.data() + text.size();
  if (const char* comma = std::from_chars(text.data(), end, span.start, 16).ptr; comma != end)
    std::from_chars(comma + 1, end, span.size, 16);
  return span;
}

std::string register_digits(const Value& registers) {
  std::string digits = to_hex(registers.bytes);
  for (std::size_t at = 0; at < registers.states.size(); ++at)
    if (registers.states[at] != ByteState::defined)
      digits.replace(2 * at, 2, "xx");
  return digits;
}

} // namespace

Target::Target(const std::filesystem::path& file, const std::filesystem::path& folder)
    : timeline(file, folder), memory(timeline), cursor(timeline) {}

// gdb asks again for what it lacks, and then names the first address without a value.
std::string Target::read_memory(Span span) {
  const Value value =
      memory.read(viewed.value_or(cursor.moment()), span.start, std::min(span.size, largest_read));
  const auto defined = std::ranges::find_if(
      value.states, [](ByteState state) { return state != ByteState::defined; });
  const std::size_t size = defined - value.states.begin();
  return size == 0 ? failure : to_hex(value.bytes.substr(0, size));
}

std::optional<std::string> Target::value_of(Moment moment, Span span) {
  const Value value = memory.read(moment, span.start, std::min(span.size, largest_read));
  if (value.state_of(0, value.bytes.size()) != ByteState::defined)
    return std::nullopt;
  return value.bytes;
}

// "Z0,ADDRESS,SIZE" inserts a breakpoint, "Z2" a watchpoint, and "z" removes one.
std::string Target::change_trap(std::string_view packet) {
  const bool inserts = packet[0] == 'Z';
  const Span span = parse_span(packet.substr(3));
  if (packet[1] == '0' || packet[1] == '1') {
    if (inserts)
      traps_.breakpoints.insert(span.start);
    else
      traps_.breakpoints.erase(span.start);
  } else if (packet[1] != '2') {
    return failure; // Reads are not recorded.
  } else if (inserts) {
    traps_.watched.insert(span);
  } else {
    traps_.watched.extract(span);
  }
  return "OK";
}

std::string Target::resume(Direction direction, bool is_step) {
  origin = cursor.moment();
  halt = {};
  const bool is_first = !std::exchange(has_moved_, true);
  const bool has_traps = !traps_.breakpoints.empty() || !traps_.watched.empty();
  if (goal) {
    cursor.jump(*std::exchange(goal, std::nullopt));
    return trapped;
  }
  if (is_first && !is_step && (stops_at_opening || !has_traps)) {
    cursor.jump(timeline.opening(origin.work_item));
    halt.cause = Halt::Cause::opening;
    return stopped;
  }
  halt = is_step ? cursor.step(direction, traps_) : cursor.run(direction, traps_);
  switch (halt.cause) {
  case Halt::Cause::breakpoint:
    return fmt::format("{}swbreak:;", trapped);
  case Halt::Cause::write:
    if (stops_at_every_write) {
      const auto before = value_of(origin, halt.watched);
      if (before == value_of(cursor.moment(), halt.watched))
        return stopped;
    }
    return fmt::format("{}watch:{:x};", trapped, halt.watched.start);
  case Halt::Cause::end_of_history:
    return fmt::format("{}replaylog:{};", trapped,
                       direction == Direction::forwards ? "end" : "begin");
  default:
    return trapped;
  }
}

std::string Target::answer(std::string_view packet) {
  if (packet.starts_with("vRun")) {
    is_running_ = true;
    has_moved_ = false;
    cursor.jump({cursor.outermost_work_item(Direction::backwards), 0});
    return trapped;
  }
  if (packet.starts_with("vKill") || packet.starts_with('D')) {
    is_running_ = false;
    traps_ = {};
    return "OK";
  }
  if (packet == "?")
    return is_running_ ? trapped : "W00";
  if (packet == "qfThreadInfo")
    return is_running_ ? "m1" : "l";
  if (packet == "qsThreadInfo")
    return "l";
  if (packet == "qC")
    return "QC1";
  if (packet.starts_with('T') || packet.starts_with('H'))
    return "OK";
  if (packet.starts_with("qThreadExtraInfo"))
    return to_hex("work-item " +
                  format_sizes(timeline.recording().global_id(cursor.moment().work_item)));
  if (packet == "g")
    return register_digits(registers_at(timeline, memory, cursor.moment()));
  if (packet.starts_with('m'))
    return read_memory(parse_span(packet.substr(1)));
  if (packet.size() > 3 && (packet[0] == 'Z' || packet[0] == 'z'))
    return change_trap(packet);
  if (packet == "c" || packet == "s" || packet == "bc" || packet == "bs")
    return resume(packet[0] == 'b' ? Direction::backwards : Direction::forwards,
                  packet.back() == 's');
  // These would write memory or registers, or deliver a signal.
  return packet.find_first_of("MXGPCS") == 0 ? failure : "";
}

} // namespace cldbg::replay
