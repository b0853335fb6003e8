#pragma once

#include "lib/base/process/interrupt.hpp"
#include "lib/base/process/process.hpp"

#include <memory>

namespace cldbg {

// The number of cores that this process may use.
std::size_t available_cores();

// Runs several children at once, with no threads: every callback is called from within start(),
// wait_for_slot() or wait(). Use pools from one thread only.
//
// On Ctrl-C the children are ended, their callbacks get Ending::interrupted, and then Interrupted
// is thrown. Destroying the pool ends its children without calling back.
class ProcessPool {
public:
  using OnEnd = std::function<void(ProcessResult)>;

  explicit ProcessPool(std::size_t slots);
  ~ProcessPool();

  // Waits for a free slot first. ON_END may itself call start().
  void start(Process process, OnEnd on_end);
  void wait_for_slot();
  // Until every child has ended.
  void wait();
  // Ends every child now, as Ctrl-C does.
  void stop();

  // Called a few times a second while waiting.
  std::function<void()> on_tick;

private:
  class Child;
  void wait_until_at_most(std::size_t count);
  void poll_children();
  void deliver_results();

  InterruptGuard guard_;
  std::size_t slots_;
  std::vector<std::unique_ptr<Child>> children_;
};

} // namespace cldbg
