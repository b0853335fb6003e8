#pragma once

#include <chrono>
#include <cstdint>
#include <cstdio>
#include <string>

namespace cldbg {

// Says on standard error, every ten seconds, how far a long run has got.
class Heartbeat {
public:
  void report(const char* unit, std::uint64_t number) {
    if (Clock::now() - last_ < std::chrono::seconds(10))
      return;
    last_ = Clock::now();
    std::fprintf(stderr, "cldbg: at %s %s\n", unit, std::to_string(number).c_str());
  }

private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point last_ = Clock::now();
};

} // namespace cldbg
