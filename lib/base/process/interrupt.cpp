#include "lib/base/process/interrupt.hpp"

#include <array>
#include <atomic>
#include <csignal>
#include <sys/eventfd.h>
#include <unistd.h>

namespace cldbg {
namespace {

constexpr std::array watched = {SIGINT, SIGTERM, SIGHUP};
std::array<struct sigaction, watched.size()> former_actions;
int guards = 0;
int wake_up = -1;
std::atomic<int> loans = 0;
std::atomic<int> loans_if_typed = 0;
std::atomic<int> received = 0;

void note_signal(int signal, siginfo_t* origin, void*) {
  const bool is_typed = origin->si_code == SI_KERNEL;
  if (signal == SIGINT && (loans > 0 || (is_typed && loans_if_typed > 0)))
    return;
  received = signal;
  eventfd_write(wake_up, 1);
}

} // namespace

InterruptGuard::InterruptGuard() {
  if (guards++ > 0)
    return;
  received = 0;
  wake_up = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
  struct sigaction action = {};
  action.sa_sigaction = note_signal;
  action.sa_flags = SA_RESTART | SA_SIGINFO;
  for (std::size_t at = 0; at < watched.size(); ++at) {
    sigaction(watched[at], nullptr, &former_actions[at]);
    const bool under_nohup = watched[at] == SIGHUP && former_actions[at].sa_handler == SIG_IGN;
    if (!under_nohup)
      sigaction(watched[at], &action, nullptr);
  }
}

InterruptGuard::~InterruptGuard() {
  if (--guards > 0)
    return;
  for (std::size_t at = 0; at < watched.size(); ++at)
    sigaction(watched[at], &former_actions[at], nullptr);
  close(wake_up);
  wake_up = -1;
}

CtrlCLoan::CtrlCLoan(bool only_if_typed) : only_if_typed_(only_if_typed) {
  ++(only_if_typed_ ? loans_if_typed : loans);
}

CtrlCLoan::~CtrlCLoan() {
  --(only_if_typed_ ? loans_if_typed : loans);
}

bool interrupted() {
  return guards > 0 && received != 0;
}

int interrupting_signal() {
  return interrupted() ? received.load() : 0;
}

void throw_if_interrupted() {
  if (interrupted())
    throw Interrupted(received);
}

int interrupt_descriptor() {
  return wake_up;
}

} // namespace cldbg
