#include "lib/opencl/source/view.hpp"

#include "lib/base/support/cache.hpp"
#include "lib/base/support/error.hpp"
#include "lib/base/support/files.hpp"
#include "lib/base/support/layout.hpp"
#include "lib/base/support/text.hpp"
#include "lib/opencl/source/exchange.hpp"

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <dlfcn.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

namespace cldbg {
namespace {

// Each level of headers that depend on the runtime's macros may take one.
constexpr std::size_t max_questions = 100;

// A layer lies beside cldbg-inspect. It is found at once, as the program may leave the folder that
// a relative name starts from. Empty in cldbg's own programs.
const fs::path& layer_folder = *[] {
  Dl_info module = {};
  dladdr(&max_questions, &module);
  const fs::path file = module.dli_fname ? module.dli_fname : "";
  std::error_code ignored;
  return new fs::path(file.extension() == ".so" ? fs::canonical(file, ignored).parent_path() : "");
}();

// Not lib/base/process: that forks and handles signals, which a guest in a process must not do.
// Returns the status that waitpid gives.
int spawn_inspector(const fs::path& folder, const std::string& library_path) {
  std::string program = (layer_folder.empty() ? tools_folder() : layer_folder) / "cldbg-inspect";
  std::string argument = folder;
  char* arguments[] = {program.data(), argument.data(), nullptr};
  std::string setting = "LD_LIBRARY_PATH=" + library_path;
  char* environment[] = {setting.data(), nullptr};
  const fs::path messages = folder / "messages";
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
  const int failure =
      posix_spawn(&child, program.c_str(), &streams, &settings, arguments, environment);
  posix_spawnattr_destroy(&settings);
  posix_spawn_file_actions_destroy(&streams);
  if (failure)
    throw Error("cannot run " + program + ": " + std::strerror(failure));
  int status = 0; // It stays so if the program reaps its children itself.
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  return status;
}

// The inspector gets nothing of the program's environment, which may bring in another LLVM. The
// library path that cldbg was started with is also the program's, so it serves only if the
// inspector cannot load without it, as with a cluster's modules.
void run_inspector(const fs::path& folder) {
  const char* path = std::getenv(layer_folder.empty() ? "LD_LIBRARY_PATH" : library_path_variable);
  int status = spawn_inspector(folder, "");
  if (!fs::exists(folder / "result") && !WIFSIGNALED(status) && path && *path)
    status = spawn_inspector(folder, path);
  if (!fs::exists(folder / "result"))
    throw Error("cldbg-inspect gave no answer: " +
                (WIFSIGNALED(status) ? strsignal(WTERMSIG(status))
                                     : first_error(read_text(folder / "messages"))));
}

// Once for each process, as finding a cache also trims it.
const std::string& answers_folder() {
  static const std::string& folder = *new std::string([]() -> std::string {
    try {
      return cache_folder("answers");
    } catch (const std::exception&) {
      return ""; // Then the runtime is asked each time.
    }
  }());
  return folder;
}

// An include folder may be named by one of this process's descriptors.
void name_this_process(std::string& options) {
  constexpr std::string_view self = "/proc/self/";
  for (std::size_t at = 0; (at = options.find(self, at)) != options.npos;)
    options.replace(at, self.size(), "/proc/" + std::to_string(getpid()) + "/");
}

SourceView inspect(std::vector<Compilation> units, const Compiler& compiler,
                   const Emitter& emitter) {
  for (Compilation& unit : units)
    name_this_process(unit.options);
  InspectRequest request = {std::move(units), emitter, compiler.identity,
                            compiler.identity.empty() ? "" : answers_folder()};
  while (request.replies.size() < max_questions * request.units.size()) {
    const TemporaryFolder folder;
    write_file(folder.path() / "request", encode(request));
    run_inspector(folder.path());
    InspectResult result = decode_result(read_bytes(folder.path() / "result", 4 * max_text_bytes));
    if (!result.failure.empty())
      throw Error(result.failure);
    if (!result.question)
      return std::move(result.view);
    request.replies.push_back({*result.question, compiler.answer(*result.question)});
  }
  throw Error("its headers depend on the runtime's macros in more than " +
              std::to_string(max_questions) + " steps");
}

} // namespace

SourceView view_source(const Compilation& compilation, const Compiler& compiler,
                       const Emitter& emitter) {
  return inspect({compilation}, compiler, emitter);
}

SourceView view_linked(const std::vector<Compilation>& units, const Compiler& compiler) {
  return inspect(units, compiler, {});
}

std::string first_error(std::string_view log) {
  std::string_view first;
  for (const std::string_view line : split(log, '\n')) {
    if (line.find("error: ") != line.npos)
      return std::string(trim(line));
    if (first.empty())
      first = trim(line);
  }
  return std::string(first);
}

} // namespace cldbg
