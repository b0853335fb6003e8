#include "lib/base/process/tool.hpp"

#include "lib/base/support/error.hpp"
#include "lib/base/support/layout.hpp"

#include <cerrno>
#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

namespace cldbg {
namespace {

std::vector<char*> list_for_exec(std::vector<std::string>& texts) {
  std::vector<char*> list(texts.size() + 1);
  for (std::size_t at = 0; at < texts.size(); ++at)
    list[at] = texts[at].data();
  return list;
}

} // namespace

int run_tool(std::vector<std::string> words, const Environment& environment,
             const std::filesystem::path& messages, unsigned cpu_seconds) {
  words[0] = tools_folder() / words[0];
  std::vector<std::string> assignments;
  for (const auto& [name, value] : environment)
    assignments.emplace_back(name).append("=").append(value);
  posix_spawn_file_actions_t streams;
  posix_spawn_file_actions_init(&streams);
  posix_spawn_file_actions_addopen(&streams, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&streams, STDOUT_FILENO, messages.c_str(),
                                   O_WRONLY | O_CREAT | O_TRUNC, 0600);
  posix_spawn_file_actions_adddup2(&streams, STDOUT_FILENO, STDERR_FILENO);
  // Ctrl-C is for the debugger. The program may also ignore or block signals that the child needs.
  posix_spawnattr_t settings;
  posix_spawnattr_init(&settings);
  sigset_t signals;
  sigfillset(&signals);
  posix_spawnattr_setsigdefault(&settings, &signals);
  sigemptyset(&signals);
  posix_spawnattr_setsigmask(&settings, &signals);
  posix_spawnattr_setflags(&settings,
                           POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK);
  pid_t child = 0;
  const int failure = posix_spawn(&child, words[0].c_str(), &streams, &settings,
                                  list_for_exec(words).data(), list_for_exec(assignments).data());
  posix_spawnattr_destroy(&settings);
  posix_spawn_file_actions_destroy(&streams);
  if (failure)
    throw Error("cannot run " + words[0] + ": " + std::strerror(failure));
  if (const rlimit limit = {cpu_seconds, cpu_seconds}; cpu_seconds > 0)
    prlimit(child, RLIMIT_CPU, &limit, nullptr);
  int status = 0; // It stays so if the program reaps its children itself.
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  return WIFSIGNALED(status) ? WTERMSIG(status) : 0;
}

} // namespace cldbg
