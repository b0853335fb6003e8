#include "lib/observe/layer/command_order.hpp"

namespace cldbg::layer {
namespace {

// Two transfers may take different rows of one range. A kernel's use is of the whole object.
bool collide(const MemoryUse& one, const MemoryUse& other) {
  const bool may_interleave =
      (one.is_scattered || other.is_scattered) && !one.is_launch && !other.is_launch;
  return one.memory == other.memory && one.begin < other.end && other.begin < one.end &&
         !may_interleave;
}

bool covers(const MemoryUse& later, const MemoryUse& earlier) {
  return later.memory == earlier.memory && later.begin <= earlier.begin && later.end >= earlier.end;
}

} // namespace

void CommandOrder::merge(Past& into, const Past& more) const {
  into.insert(more.begin(), more.end());
  std::erase_if(into, [this](std::uint64_t write) { return !pending_.contains(write); });
}

CommandOrder::Past CommandOrder::past_of(const Command& command) {
  const Queue& queue = queues_[command.queue];
  const bool follows_all = command.kind != Command::Kind::plain && command.waits.empty();
  Past past = follows_all ? queue.all : queue.before_next;
  for (const void* event : command.waits)
    if (const auto known = events_.find(event); known != events_.end())
      merge(past, known->second);
    else // The host completes a user event, perhaps after it has waited for anything.
      for (const auto& [number, write] : pending_)
        past.insert(number);
  return past;
}

std::vector<Disorder> CommandOrder::add(const Command& command) {
  Past past = past_of(command);
  std::vector<Disorder> disorders;
  for (const MemoryUse& use : command.uses)
    for (const auto& [number, write] : pending_)
      if (!past.contains(number)) {
        if (collide(use, write.use))
          disorders.push_back({write.use.user, use.user, write.queue == command.queue});
        may_have_missed_ |= write.follows_forgotten;
      }

  for (const MemoryUse& use : command.uses) {
    if (!use.writes)
      continue;
    // What does not follow an earlier write does not follow this one either, so one will do.
    Write write = {use, command.queue};
    std::erase_if(pending_, [&](const auto& earlier) {
      const bool is_replaced = past.contains(earlier.first) && covers(use, earlier.second.use);
      write.follows_forgotten |= is_replaced && earlier.second.follows_forgotten;
      return is_replaced;
    });
    if (pending_.size() == most_pending) {
      write.follows_forgotten = true;
      may_have_missed_ |= !past.contains(pending_.begin()->first);
      pending_.erase(pending_.begin());
    }
    pending_[++writes_] = write;
    past.insert(writes_);
  }

  Queue& queue = queues_[command.queue];
  merge(queue.all, past);
  if (command.is_in_order || command.kind == Command::Kind::barrier)
    merge(queue.before_next, past);
  if (command.event)
    events_[command.event] = past;
  last_ = std::move(past);
  return disorders;
}

void CommandOrder::complete(const Past& past) {
  for (const std::uint64_t write : past)
    pending_.erase(write);
}

void CommandOrder::complete_event(const void* event) {
  if (const auto known = events_.find(event); known != events_.end())
    complete(known->second);
  else
    pending_.clear();
}

void CommandOrder::complete_queue(const void* queue) {
  complete(queues_[queue].all);
}

void CommandOrder::complete_last_command() {
  complete(last_);
}

void CommandOrder::forget(const void* handle) {
  events_.erase(handle);
  std::erase_if(pending_,
                [handle](const auto& write) { return write.second.use.memory == handle; });
}

} // namespace cldbg::layer
