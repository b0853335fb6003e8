#include "lib/base/support/output.hpp"

#include "lib/base/support/error.hpp"

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <fcntl.h>
#include <unistd.h>

namespace cldbg {

void occupy_closed_streams() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
    if (fcntl(stream, F_GETFD) < 0)
      open("/dev/null", O_RDONLY);
}

void require_output_written() {
  const std::string failure = "standard output: cannot write";
  if (std::fflush(stdout) != 0)
    throw Error(failure + ": " + std::strerror(errno));
  if (std::ferror(stdout) != 0) // An earlier write failed, and its cause is gone.
    throw Error(failure);
}

} // namespace cldbg
