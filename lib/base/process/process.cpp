#include "lib/base/process/process.hpp"

#include "lib/base/process/pool.hpp"
#include "lib/base/support/text.hpp"

#include <csignal>
#include <cstdlib>
#include <cstring>
#include <fmt/core.h>
#include <unistd.h>

namespace cldbg {
namespace {

namespace fs = std::filesystem;

bool is_executable(const fs::path& file) {
  std::error_code unreadable;
  return fs::is_regular_file(file, unreadable) && access(file.c_str(), X_OK) == 0;
}

std::string signal_name(int signal) {
  const char* name = sigabbrev_np(signal);
  return name != nullptr ? fmt::format("SIG{}", name) : fmt::format("signal {}", signal);
}

} // namespace

int ProcessResult::shell_status() const {
  if (ending == Ending::exited)
    return status;
  return 128 + (ending == Ending::signalled ? signal : SIGKILL);
}

std::string ProcessResult::describe() const {
  switch (ending) {
  case Ending::exited:
    return fmt::format("exited with status {}", status);
  case Ending::signalled:
    return "was ended by " + signal_name(signal);
  case Ending::timed_out:
    return fmt::format("timed out after {:.0f} s", wall.count());
  case Ending::interrupted:
    break;
  }
  return "was interrupted";
}

ProcessResult run_process(Process process) {
  ProcessResult result;
  ProcessPool pool(1);
  pool.start(std::move(process), [&](ProcessResult ended) { result = std::move(ended); });
  pool.wait();
  return result;
}

Process interactive_process(std::vector<std::string> words) {
  return {.words = std::move(words),
          .input = std::nullopt,
          .out = Stream::inherit,
          .err = Stream::inherit,
          .ctrl_c = CtrlC::child};
}

std::optional<fs::path> find_program(const std::string& name) {
  if (name.find('/') != std::string::npos)
    return is_executable(name) ? std::optional(fs::absolute(name)) : std::nullopt;
  const char* path = std::getenv("PATH");
  for (const auto folder : split(path != nullptr ? path : "/usr/bin:/bin", ':'))
    if (const fs::path file = fs::path(folder) / name; is_executable(file))
      return fs::absolute(file);
  return std::nullopt;
}

} // namespace cldbg
