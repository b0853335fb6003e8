#pragma once

#include "lib/base/process/descriptor.hpp"

#include <string>
#include <thread>

namespace cldbg {

// Oclgrind abandons a launch that it cannot simulate, and its calls still return CL_SUCCESS. The
// only sign is a line on standard error, or in the file that OCLGRIND_LOG names. While it lives,
// this reads both, and passes the stream on.
class FatalErrorWatch {
public:
  // MARK starts such a line, and the next line has the cause. If it is null, nothing is watched.
  explicit FatalErrorWatch(const char* mark);
  ~FatalErrorWatch() { finish(); }

  // Gives the stream back, and returns the first fatal error's cause, or nothing.
  std::string finish();

private:
  void scan(const Descriptor& messages, const Descriptor& copy);

  Descriptor real_stream_, pipe_, log_;
  std::string mark_, cause_;
  std::thread reader_;
};

} // namespace cldbg
