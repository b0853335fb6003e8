#include "lib/base/process/keeper.hpp"

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <dirent.h>
#include <fcntl.h>
#include <initializer_list>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

namespace cldbg {
namespace {

// Calls ACTION with each entry of FOLDER whose name is a number.
template <typename Action>
void for_each_number(const char* folder, Action action) {
  DIR* entries = opendir(folder);
  if (entries == nullptr)
    return;
  while (const dirent* entry = readdir(entries)) {
    char* end = nullptr;
    const long number = std::strtol(entry->d_name, &end, 10);
    if (*end == '\0')
      action(static_cast<int>(number), dirfd(entries));
  }
  closedir(entries);
}

pid_t parent_of(pid_t process) {
  char text[512];
  std::snprintf(text, sizeof text, "/proc/%d/stat", process);
  const int file = open(text, O_RDONLY);
  if (file < 0)
    return -1;
  const ssize_t length = read(file, text, sizeof text - 1);
  close(file);
  text[length > 0 ? length : 0] = '\0';
  const char* name_end = std::strrchr(text, ')'); // "PID (NAME) STATE PARENT ..."
  return name_end != nullptr ? static_cast<pid_t>(std::strtol(name_end + 3, nullptr, 10)) : -1;
}

class Keeper {
public:
  Keeper(pid_t child, int lifeline) : child_(child), lifeline_(lifeline) {}

  [[noreturn]] void keep(bool spares_orphans) {
    setpgid(0, 0); // So that it survives to clean up when cldbg's whole group is killed.
    prctl(PR_SET_NAME, "cldbg-keeper");
    for_each_number("/proc/self/fd", [&](int descriptor, int listing) {
      if (descriptor != lifeline_ && descriptor != listing)
        close(descriptor);
    });
    wait_for_child_or_lifeline();
    const bool has_ended_by_itself = child_ == 0 && !is_told_to_end();
    pass_signal_on();
    if (!has_ended_by_itself || !spares_orphans)
      kill_descendants();
    send(lifeline_, &status_, sizeof status_, MSG_NOSIGNAL);
    _exit(0);
  }

private:
  // Returns whether any child is still running.
  bool reap() {
    int status = 0;
    pid_t ended = 0;
    while ((ended = waitpid(-1, &status, WNOHANG)) > 0)
      if (ended == child_) {
        status_ = status;
        child_ = 0;
      }
    return ended == 0;
  }

  void wait_for_child_or_lifeline() {
    sigset_t child_ended;
    sigemptyset(&child_ended);
    sigaddset(&child_ended, SIGCHLD);
    pollfd events[] = {{lifeline_, POLLIN}, {signalfd(-1, &child_ended, SFD_NONBLOCK), POLLIN}};
    while (reap() && child_ != 0 && events[0].revents == 0) {
      poll(events, 2, -1);
      signalfd_siginfo discarded;
      while (read(events[1].fd, &discarded, sizeof discarded) > 0) {
      }
    }
  }

  bool is_told_to_end() const {
    pollfd lifeline = {lifeline_, POLLIN};
    return poll(&lifeline, 1, 0) > 0;
  }

  void pass_signal_on() {
    constexpr int milliseconds = 2000;
    int signal = 0;
    if (recv(lifeline_, &signal, sizeof signal, MSG_DONTWAIT) != sizeof signal || child_ == 0)
      return;
    kill(child_, signal);
    for (int waited = 0; waited < milliseconds && reap() && child_ != 0; ++waited)
      usleep(1000);
  }

  // Each round kills the keeper's own children, whose children then become its own. Their ids
  // cannot be reused before it reaps them, so no stranger is ever hit.
  void kill_descendants() {
    constexpr int most_rounds = 5000; // A process that changed its user cannot be killed.
    for (int round = 0; round < most_rounds && reap(); ++round) {
      for_each_number("/proc", [self = getpid()](pid_t process, int) {
        if (parent_of(process) == self)
          kill(process, SIGKILL);
      });
      usleep(1000);
    }
  }

  pid_t child_;
  int lifeline_;
  int status_ = SIGKILL;
};

} // namespace

bool leave_keeper_behind(int lifeline, bool spares_orphans) {
  sigset_t all;
  sigfillset(&all);
  sigprocmask(SIG_SETMASK, &all, nullptr);
  std::signal(SIGCHLD, SIG_DFL);
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  const pid_t child = fork();
  if (child > 0)
    Keeper(child, lifeline).keep(spares_orphans);
  for (const int signal : {SIGINT, SIGTERM, SIGPIPE})
    std::signal(signal, SIG_DFL);
  sigprocmask(SIG_UNBLOCK, &all, nullptr);
  return child == 0;
}

} // namespace cldbg
