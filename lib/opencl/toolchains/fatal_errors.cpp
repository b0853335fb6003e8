#include "lib/opencl/toolchains/fatal_errors.hpp"

#include "lib/base/support/error.hpp"
#include "lib/base/support/text.hpp"

#include <fcntl.h>

namespace cldbg {

FatalErrorWatch::FatalErrorWatch(const char* mark) {
  if (mark == nullptr)
    return;
  int ends[2] = {};
  if (pipe2(ends, O_CLOEXEC) != 0)
    throw Error("cannot make a pipe for the runtime's messages");
  pipe_ = Descriptor(ends[0]);
  real_stream_ = Descriptor(dup(STDERR_FILENO));
  dup2(Descriptor(ends[1]).number(), STDERR_FILENO);
  reader_ = std::thread([this, mark] { relay(mark); });
}

std::string FatalErrorWatch::finish() {
  if (reader_.joinable()) {
    dup2(real_stream_.number(), STDERR_FILENO); // This closes the pipe, which ends the reader.
    reader_.join();
  }
  return cause_;
}

void FatalErrorWatch::relay(const std::string& mark) {
  std::string line;
  bool follows_mark = false;
  char block[4096];
  for (ssize_t count = 0; (count = read(pipe_.number(), block, sizeof block)) > 0;) {
    std::ignore = write(real_stream_.number(), block, count);
    for (const char letter : std::string_view(block, count)) {
      line += letter;
      if (letter != '\n')
        continue;
      if (follows_mark && cause_.empty())
        cause_ = trim(line);
      follows_mark = follows_mark || line.find(mark) != line.npos;
      line.clear();
    }
  }
}

} // namespace cldbg
