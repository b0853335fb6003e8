// The one file that includes Boost.Process.

#include "lib/base/process/spawn.hpp"

#include "lib/base/process/keeper.hpp"
#include "lib/base/support/error.hpp"

#include <algorithm> // Boost 1.74's headers need it, and do not include it.
#include <boost/version.hpp>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/socket.h>

#if BOOST_VERSION >= 108600
#include <boost/process/v1/child.hpp>
#include <boost/process/v1/extend.hpp>
namespace bp = boost::process::v1;
#else
#include <boost/process/child.hpp>
#include <boost/process/extend.hpp>
namespace bp = boost::process;
#endif

namespace cldbg {
namespace {

std::error_code last_error() {
  return {errno, std::system_category()};
}

template <typename Result>
Result checked(Result result) {
  if (result < 0)
    throw std::system_error(last_error());
  return result;
}

// Strings in the form that execve takes.
class StringArray {
public:
  explicit StringArray(std::vector<std::string> strings) : strings_(std::move(strings)) {
    for (auto& text : strings_)
      pointers_.push_back(text.data());
    pointers_.push_back(nullptr);
  }
  char** data() { return pointers_.data(); }

private:
  std::vector<std::string> strings_;
  std::vector<char*> pointers_;
};

std::vector<std::string> environment_of(const Process& process) {
  std::vector<std::string> settings;
  for (char** setting = environ; *setting != nullptr; ++setting) {
    const std::string name(*setting, std::strcspn(*setting, "="));
    if (!process.environment.contains(name) && std::ranges::count(process.unset, name) == 0)
      settings.emplace_back(*setting);
  }
  for (const auto& [name, value] : process.environment)
    settings.push_back(name + "=" + value);
  return settings;
}

// A file, not a pipe: the child may read as little of it as it likes.
Descriptor file_holding(std::string_view text) {
  Descriptor file(checked(memfd_create("input", MFD_CLOEXEC)));
  while (!text.empty())
    text.remove_prefix(checked(write(file.number(), text.data(), text.size())));
  lseek(file.number(), 0, SEEK_SET);
  return file;
}

void open_pipe(Descriptor& reader, Descriptor& writer) {
  int ends[2];
  checked(pipe2(ends, O_CLOEXEC));
  reader = Descriptor(ends[0]);
  writer = Descriptor(ends[1]);
  checked(fcntl(reader.number(), F_SETFL, O_NONBLOCK));
}

// All that the child's side needs, made ready before the fork.
struct Start : bp::extend::handler {
  Start(const Process& process, std::string file)
      : program(std::move(file)), folder(process.folder), words(process.words),
        environment(environment_of(process)), merge(process.err == Stream::merge),
        spares_orphans(process.is_users_program) {}

  template <typename Executor>
  void on_setup(Executor& executor) {
    executor.exe = program.c_str();
    executor.cmd_line = words.data();
    executor.env = environment.data();
  }

  template <typename Executor>
  void on_exec_setup(Executor& executor) {
    if (leave_keeper_behind(lifeline.number(), spares_orphans) && redirect() &&
        (folder.empty() || chdir(folder.c_str()) == 0))
      return;
    executor.set_error(last_error(), "cannot prepare the child");
    _exit(EXIT_FAILURE);
  }

  bool redirect() const {
    for (int stream = 0; stream < 3; ++stream)
      if (streams[stream].is_open() && dup2(streams[stream].number(), stream) < 0)
        return false;
    return !merge || dup2(STDOUT_FILENO, STDERR_FILENO) >= 0;
  }

  std::string program, folder;
  StringArray words, environment;
  bool merge, spares_orphans;
  Descriptor streams[3], lifeline;
};

Spawned spawn_file(const Process& process, const std::string& program) {
  Spawned spawned;
  Start start(process, program);
  if (process.input)
    start.streams[STDIN_FILENO] = file_holding(*process.input);
  if (process.out == Stream::capture)
    open_pipe(spawned.out, start.streams[STDOUT_FILENO]);
  if (process.err == Stream::capture)
    open_pipe(spawned.err, start.streams[STDERR_FILENO]);
  int ends[2];
  checked(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends));
  spawned.lifeline = Descriptor(ends[0]);
  start.lifeline = Descriptor(ends[1]);

  std::fflush(stdout); // What cldbg has printed comes before what the child prints.
  bp::child keeper(start);
  spawned.keeper = keeper.id();
  keeper.detach();
  return spawned;
}

} // namespace

Spawned spawn(const Process& process) {
  const std::string& name = process.words.at(0);
  const auto program = find_program(name);
  if (!program)
    throw Error("cannot run " + name + ": " +
                (name.find('/') == std::string::npos ? "not found in PATH"
                 : access(name.c_str(), F_OK) == 0   ? "not an executable file"
                                                     : "no such file"));
  if (!process.folder.empty() && !std::filesystem::is_directory(process.folder))
    throw Error("cannot run " + name + " in " + process.folder.string() + ": no such folder");
  try {
    return spawn_file(process, *program);
  } catch (const std::system_error& failure) {
    throw Error("cannot run " + name + ": " + failure.code().message());
  }
}

} // namespace cldbg
