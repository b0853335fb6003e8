// A recording as a process that gdb can run in both directions, and cannot change.
#pragma once

#include "lib/debug/replay/cursor.hpp"
#include "lib/debug/replay/memory.hpp"

namespace cldbg::replay {

class Target {
public:
  // See Timeline's.
  Target(const std::filesystem::path& file, const std::filesystem::path& folder);
  Target(const Target&) = delete;
  Target& operator=(const Target&) = delete;

  // The answer to a packet of gdb's remote protocol. It is empty for an unknown one.
  std::string answer(std::string_view packet);

  // The extension's part, which queries.hpp offers to it.
  const Timeline timeline;
  Memory memory;
  Cursor cursor;
  std::optional<Moment> goal;   // The next step or run goes straight there.
  std::optional<Moment> viewed; // Memory is read there, and not at the cursor.
  // gdb passes over a write that leaves the value as it was, or as unreadable as it was.
  bool stops_at_every_write = true;
  bool stops_at_opening = false; // A run does so anyway if nothing else could stop it.
  Moment origin;                 // Where the last step or run began.
  Halt halt;                     // How it ended.

private:
  std::string read_memory(Span span);
  std::string change_trap(std::string_view packet);
  std::string resume(Direction direction, bool is_step);
  std::optional<std::string> value_of(Moment moment, Span span);

  Traps traps_;
  bool is_running_ = false;
  bool has_moved_ = false; // In this run.
};

} // namespace cldbg::replay
