#include "lib/opencl/toolchains/fatal_errors.hpp"

#include "lib/base/support/error.hpp"
#include "lib/base/support/text.hpp"

#include <cstdlib>
#include <fcntl.h>

namespace cldbg {

FatalErrorWatch::FatalErrorWatch(const char* mark) {
  if (mark == nullptr)
    return;
  mark_ = mark;
  if (const char* log = std::getenv("OCLGRIND_LOG"))
    log_ = Descriptor(open(log, O_RDONLY | O_CLOEXEC));
  if (log_.is_open())
    lseek(log_.number(), 0, SEEK_END);
  int ends[2] = {};
  if (pipe2(ends, O_CLOEXEC) != 0)
    throw Error("cannot make a pipe for the runtime's messages");
  pipe_ = Descriptor(ends[0]);
  real_stream_ = Descriptor(dup(STDERR_FILENO));
  dup2(Descriptor(ends[1]).number(), STDERR_FILENO);
  reader_ = std::thread([this] { scan(pipe_, real_stream_); });
}

std::string FatalErrorWatch::finish() {
  if (reader_.joinable()) {
    dup2(real_stream_.number(), STDERR_FILENO); // This closes the pipe, which ends the reader.
    reader_.join();
    scan(log_, Descriptor());
  }
  return cause_;
}

void FatalErrorWatch::scan(const Descriptor& messages, const Descriptor& copy) {
  std::string line;
  bool follows_mark = false;
  char block[4096];
  for (ssize_t count = 0; (count = read(messages.number(), block, sizeof block)) > 0;) {
    std::ignore = write(copy.number(), block, count);
    for (const char letter : std::string_view(block, count)) {
      line += letter;
      if (letter != '\n')
        continue;
      if (follows_mark && cause_.empty())
        cause_ = trim(line);
      follows_mark = follows_mark || line.find(mark_) != line.npos;
      line.clear();
    }
  }
}

} // namespace cldbg
