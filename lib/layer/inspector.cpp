#include "lib/layer/inspector.hpp"

#include "lib/source/device_options.hpp"
#include "lib/support/error.hpp"
#include "lib/support/files.hpp"
#include "lib/support/text.hpp"

#include <cctype>
#include <cstring>
#include <dlfcn.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>
#include <utility>

namespace cldbg::layer {
namespace {

// Found at once, as the program may leave the folder that a relative name starts from.
const fs::path& inspector = *[] {
  Dl_info layer = {};
  dladdr(&next, &layer);
  std::error_code ignored;
  return new fs::path(fs::canonical(layer.dli_fname, ignored).parent_path() / "cldbg-inspect");
}();

// Not lib/process: that forks and handles signals, which a guest in a process must not do.
// Returns the exit status, or -1 if it crashed.
int run(std::vector<std::string> words, const fs::path& out, const fs::path& err) {
  std::vector<char*> arguments;
  for (std::string& word : words)
    arguments.push_back(word.data());
  arguments.push_back(nullptr);
  // The program's own LD_LIBRARY_PATH and LD_PRELOAD may bring in another LLVM.
  char* no_environment[] = {nullptr};
  posix_spawn_file_actions_t streams;
  posix_spawn_file_actions_init(&streams);
  posix_spawn_file_actions_addopen(&streams, STDOUT_FILENO, out.c_str(), O_WRONLY | O_CREAT, 0600);
  posix_spawn_file_actions_addopen(&streams, STDERR_FILENO, err.c_str(), O_WRONLY | O_CREAT, 0600);
  // Ctrl-C is for the debugger.
  posix_spawnattr_t group;
  posix_spawnattr_init(&group);
  posix_spawnattr_setflags(&group, POSIX_SPAWN_SETPGROUP);
  pid_t child = 0;
  const int failure =
      posix_spawn(&child, arguments[0], &streams, &group, arguments.data(), no_environment);
  posix_spawnattr_destroy(&group);
  posix_spawn_file_actions_destroy(&streams);
  if (failure)
    throw Error("cannot run " + words[0] + ": " + std::strerror(failure));
  int status = 0; // It stays so if the program reaps its children itself.
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

} // namespace

std::vector<std::string> split_options(std::string_view options) {
  std::vector<std::string> words;
  bool quoted = false;
  bool between = true;
  for (std::size_t at = 0; at < options.size(); ++at) {
    if (!quoted && std::isspace(static_cast<unsigned char>(options[at]))) {
      between = true;
      continue;
    }
    if (std::exchange(between, false))
      words.emplace_back();
    if (options.substr(at, 2) == "\\\"")
      words.back() += options[++at];
    else if (options[at] == '"')
      quoted = !quoted;
    else
      words.back() += options[at];
  }
  return words;
}

Inspection inspect(const std::string& mode, const Compilation& compilation) {
  const TemporaryFolder scratch;
  const fs::path folder = scratch.path() / "source";
  fs::create_directory(folder);
  const fs::path main_file = folder / "cldbg-program.cl";
  write_file(main_file, compilation.text);
  for (const auto& [name, text] : compilation.headers) {
    const fs::path header = fs::path(name).lexically_normal();
    if (header.empty() || header.is_absolute() || *header.begin() == "..")
      throw Error("the header name '" + name + "' is not a plain relative path");
    fs::create_directories((folder / header).parent_path());
    write_file(folder / header, text);
  }

  std::vector<std::string> words = {inspector, mode, main_file};
  std::erase(words, "");
  for (std::string& word : device_options(compilation.device))
    words.push_back(std::move(word));
  for (std::string& word : split_options(compilation.options)) {
    if (const std::size_t self = word.find("/proc/self/"); self != word.npos)
      word = word.substr(0, self) + fs::weakly_canonical(word.substr(self)).string();
    words.push_back(std::move(word));
  }
  words.emplace_back("-I.");

  const int status = run(words, scratch.path() / "out", scratch.path() / "err");
  Inspection result = {read_bytes(scratch.path() / "out", max_text_bytes), status == exit_failed};
  if (status != exit_ok && status != exit_failed)
    throw Error("libclang cannot read it: " + std::string(trim(read_text(scratch.path() / "err"))));
  return result;
}

} // namespace cldbg::layer
