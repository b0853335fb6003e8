#pragma once

#include "lib/base/support/error.hpp"

namespace cldbg {

// Ctrl-C, SIGTERM or SIGHUP arrived. The children are already gone when this is thrown.
class Interrupted : public Error {
public:
  explicit Interrupted(int signal) : Error("interrupted", 128 + signal) {}
};

// While one exists, those signals are noted instead of ending cldbg, so that destructors can clean
// up. Every ProcessPool holds one; hold your own to cover the time between children as well.
class InterruptGuard {
public:
  InterruptGuard();
  ~InterruptGuard();
  InterruptGuard(const InterruptGuard&) = delete;
  InterruptGuard& operator=(const InterruptGuard&) = delete;
};

// While one exists, together with an InterruptGuard, Ctrl-C is left to a child.
class CtrlCLoan {
public:
  explicit CtrlCLoan(bool only_if_typed);
  ~CtrlCLoan();
  CtrlCLoan(const CtrlCLoan&) = delete;
  CtrlCLoan& operator=(const CtrlCLoan&) = delete;

private:
  bool only_if_typed_;
};

bool interrupted();
int interrupting_signal(); // 0 unless interrupted.
void throw_if_interrupted();

// Readable once interrupted, for poll().
int interrupt_descriptor();

} // namespace cldbg
