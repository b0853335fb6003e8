#include "lib/opencl/source/view.hpp"

#include "lib/base/process/tool.hpp"
#include "lib/base/support/cache.hpp"
#include "lib/base/support/error.hpp"
#include "lib/base/support/files.hpp"
#include "lib/base/support/layout.hpp"
#include "lib/base/support/text.hpp"
#include "lib/opencl/source/exchange.hpp"

#include <cstdlib>
#include <cstring>
#include <unistd.h>

namespace cldbg {
namespace {

// Each level of headers that depend on the runtime's macros may take one.
constexpr std::size_t max_questions = 100;

// The inspector gets nothing of the program's environment, which may bring in another LLVM. The
// library path that cldbg was started with is also the program's, so it serves only if the
// inspector cannot load without it, as with a cluster's modules.
void run_inspector(const fs::path& folder) {
  const auto run_with = [&folder](const std::string& library_path) {
    return run_tool({"cldbg-inspect", folder}, {{"LD_LIBRARY_PATH", library_path}},
                    folder / "messages");
  };
  const char* path = std::getenv(is_guest() ? library_path_variable : "LD_LIBRARY_PATH");
  int signal = run_with("");
  if (!fs::exists(folder / "result") && signal == 0 && path && *path)
    signal = run_with(path);
  if (!fs::exists(folder / "result"))
    throw Error("cldbg-inspect gave no answer: " +
                (signal != 0 ? strsignal(signal) : first_error(read_text(folder / "messages"))));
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
