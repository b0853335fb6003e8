// Which commands OpenCL orders after which, whatever order the runtime happens to give them.
//
// A write is pending until the host has learnt that it is complete. The past of a command is the
// set of pending writes that its queue or its events put before it. So a command that uses the
// bytes of a pending write outside its past may run before that write, or during it.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

namespace cldbg::layer {

struct MemoryUse {
  const void* memory = nullptr; // The whole buffer, also for a part of one.
  std::size_t begin = 0, end = 0;
  bool writes = false;
  bool is_launch = false;
  bool is_scattered = false; // It takes only some rows of that range.
  std::string user;          // "clEnqueueReadBuffer", or "the kernel add, through 'out',".
};

struct Command {
  enum class Kind { plain, marker, barrier };
  Kind kind = Kind::plain;
  const void* queue = nullptr;
  bool is_in_order = true;
  std::vector<const void*> waits; // Events.
  const void* event = nullptr;
  std::vector<MemoryUse> uses;
};

struct Disorder {
  std::string writer, user;
  bool is_one_queue = false;
};

class CommandOrder {
public:
  // The oldest pending writes are forgotten past this, so that a command costs a bounded time.
  static constexpr std::size_t most_pending = 256;

  std::vector<Disorder> add(const Command& command);
  // Whether a command may have run before a write that was forgotten.
  bool may_have_missed() const { return may_have_missed_; }

  // What the host learns.
  void complete_event(const void* event);
  void complete_queue(const void* queue);
  void complete_last_command();

  // For a handle that has just been made, and may once have been another object's.
  void forget(const void* handle);

private:
  using Past = std::set<std::uint64_t>;
  struct Write {
    MemoryUse use;
    const void* queue;
    bool follows_forgotten = false; // What follows this write also follows one that is forgotten.
  };
  struct Queue {
    Past before_next; // What the next command follows without naming an event.
    Past all;
  };

  void merge(Past& into, const Past& more) const;
  Past past_of(const Command& command);
  void complete(const Past& past);

  std::map<std::uint64_t, Write> pending_;
  std::uint64_t writes_ = 0;
  std::map<const void*, Queue> queues_;
  std::map<const void*, Past> events_; // With the event's own command.
  Past last_;
  bool may_have_missed_ = false;
};

} // namespace cldbg::layer
