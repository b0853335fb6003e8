#include "lib/base/process/pool.hpp"

#include "lib/base/process/spawn.hpp"

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <poll.h>
#include <sched.h>
#include <sys/socket.h>
#include <sys/wait.h>

namespace cldbg {
namespace {

using Clock = std::chrono::steady_clock;
using Ending = ProcessResult::Ending;
constexpr Seconds tick{0.2};

std::unique_ptr<CtrlCLoan> lend(CtrlC owner) {
  if (owner == CtrlC::ends_cldbg)
    return nullptr;
  return std::make_unique<CtrlCLoan>(owner == CtrlC::child_if_typed);
}

} // namespace

class ProcessPool::Child {
public:
  Child(Process process, OnEnd on_end)
      : process_(std::move(process)), on_end_(std::move(on_end)), loan_(lend(process_.ctrl_c)),
        spawned_(spawn(process_)) {}

  ~Child() {
    end(Ending::interrupted);
    collect_status();
  }

  bool has_ended() const { return spawned_.keeper < 0; }

  Seconds time_left() const {
    const bool limited = process_.timeout.count() > 0 && !forced_ending_;
    return limited ? process_.timeout - Seconds(Clock::now() - started_) : Seconds::max();
  }

  void watch(std::vector<pollfd>& events) const {
    for (const Descriptor* source : {&spawned_.lifeline, &spawned_.out, &spawned_.err})
      events.push_back({source->number(), POLLIN});
  }

  void advance() {
    pollfd lifeline = {spawned_.lifeline.number(), POLLIN};
    if (poll(&lifeline, 1, 0) > 0)
      collect_status();
    else if (time_left().count() <= 0)
      end(Ending::timed_out);
    capture(spawned_.out, result_.out, process_.on_out);
    capture(spawned_.err, result_.err, process_.on_err);
  }

  void end(Ending why) {
    if (forced_ending_ || has_ended())
      return;
    forced_ending_ = why;
    if (const int signal = interrupting_signal(); signal != 0 && process_.is_users_program)
      send(spawned_.lifeline.number(), &signal, sizeof signal, MSG_NOSIGNAL);
    shutdown(spawned_.lifeline.number(), SHUT_WR);
  }

  void call_back() { on_end_(std::move(result_)); }

private:
  void collect_status() {
    if (has_ended())
      return;
    int status = SIGKILL; // Stands if the keeper itself was killed.
    TEMP_FAILURE_RETRY(recv(spawned_.lifeline.number(), &status, sizeof status, MSG_WAITALL));
    TEMP_FAILURE_RETRY(waitpid(spawned_.keeper, nullptr, 0));
    spawned_.keeper = -1;
    result_.wall = Clock::now() - started_;
    // Ctrl-C reaches the child too, which may end before the keeper is told.
    if (interrupted() && status != 0)
      result_.ending = Ending::interrupted;
    else if (WIFEXITED(status))
      result_.status = WEXITSTATUS(status);
    else
      result_.ending = forced_ending_.value_or(Ending::signalled);
    if (result_.ending == Ending::signalled)
      result_.signal = WTERMSIG(status);
  }

  // Takes one block from a running child, so that a flood cannot starve the others or a timeout.
  void capture(Descriptor& source, std::string& text,
               const std::function<void(std::string_view)>& listener) {
    char block[1 << 16];
    while (source.is_open()) {
      const ssize_t count = read(source.number(), block, sizeof block);
      if (count == 0)
        source = Descriptor();
      if (count <= 0)
        break;
      text.append(block, count);
      if (text.size() > process_.capture_limit)
        text.erase(0, text.size() - process_.capture_limit / 2);
      if (listener)
        listener({block, static_cast<std::size_t>(count)});
      if (!has_ended())
        break;
    }
  }

  Process process_;
  OnEnd on_end_;
  std::unique_ptr<CtrlCLoan> loan_;
  Clock::time_point started_ = Clock::now();
  Spawned spawned_;
  std::optional<Ending> forced_ending_;
  ProcessResult result_;
};

std::size_t available_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

ProcessPool::ProcessPool(std::size_t slots) : slots_(std::max<std::size_t>(slots, 1)) {}

ProcessPool::~ProcessPool() = default;

void ProcessPool::start(Process process, OnEnd on_end) {
  wait_for_slot();
  children_.push_back(std::make_unique<Child>(std::move(process), std::move(on_end)));
}

void ProcessPool::wait_for_slot() {
  wait_until_at_most(slots_ - 1);
}

void ProcessPool::wait() {
  wait_until_at_most(0);
}

void ProcessPool::stop() {
  for (const auto& child : children_)
    child->end(Ending::interrupted);
}

void ProcessPool::wait_until_at_most(std::size_t count) {
  while (children_.size() > (interrupted() ? 0 : count)) {
    if (interrupted())
      stop();
    poll_children();
    deliver_results();
    if (on_tick)
      on_tick();
  }
  throw_if_interrupted();
}

void ProcessPool::poll_children() {
  std::vector<pollfd> events = {{interrupted() ? -1 : interrupt_descriptor(), POLLIN}};
  Seconds patience = tick;
  for (const auto& child : children_) {
    child->watch(events);
    patience = std::clamp(child->time_left(), Seconds(0), patience);
  }
  poll(events.data(), events.size(),
       static_cast<int>(std::chrono::ceil<std::chrono::milliseconds>(patience).count()));
  for (const auto& child : children_)
    child->advance();
}

// A callback may start a child, so the list is searched anew each time.
void ProcessPool::deliver_results() {
  for (;;) {
    const auto found = std::ranges::find_if(children_, &Child::has_ended);
    if (found == children_.end())
      return;
    const std::unique_ptr<Child> ended = std::move(*found);
    children_.erase(found);
    ended->call_back();
  }
}

} // namespace cldbg
