#include "lib/opencl/source/view.hpp"

#include "lib/base/process/tool.hpp"
#include "lib/base/support/cache.hpp"
#include "lib/base/support/error.hpp"
#include "lib/base/support/files.hpp"
#include "lib/base/support/layout.hpp"
#include "lib/base/support/text.hpp"
#include "lib/opencl/source/exchange.hpp"

#include <algorithm>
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

// The runtime's answers then depend on that file.
bool names_header(const Compilation& unit) {
  return unit.options.find("-include") != unit.options.npos ||
         unit.options.find("-imacros") != unit.options.npos;
}

// Whether the view depends on no header, on no clock, and on no file that a "#line" of the user's
// names. The first directive with a quote is the one that names the source itself.
bool is_self_contained(const Compilation& unit) {
  for (const std::string_view word : {"include", "import", "embed", "__DATE__", "__TIME"})
    if (unit.text.find(word) != unit.text.npos || unit.options.find(word) != unit.options.npos)
      return false;
  return unit.origins.empty() && std::ranges::count_if(split(unit.text, '\n'), [](auto line) {
                                   return line.find('#') != line.npos &&
                                          line.find('"') != line.npos;
                                 }) <= 1;
}

// Starting Clang twice takes a third of a small recording's time, and audits record the same
// kernels again and again. A cache that cannot be read or written only costs time.
class CachedView {
public:
  explicit CachedView(const InspectRequest& request) {
    if (request.cache_folder.empty() || request.emitter.name != "record" ||
        !is_self_contained(request.units.at(0)))
      return;
    std::error_code absent;
    key_ = encode(request) + fs::current_path(absent).string();
    add_version(tools_folder() / "cldbg-inspect");
    for (const auto& entry :
         fs::recursive_directory_iterator(data_folder() / "lib/observe/instrument", absent))
      add_version(entry);
    file_ = request.cache_folder + "/view-" + std::to_string(std::hash<std::string>{}(key_));
  }

  std::optional<SourceView> read() const {
    try {
      if (const std::string bytes = file_.empty() ? "" : read_bytes(file_, max_text_bytes);
          !bytes.empty() && bytes.starts_with(key_))
        return decode_result(std::string_view(bytes).substr(key_.size())).view;
    } catch (const std::exception&) {
    }
    return std::nullopt;
  }

  void write(const std::string& result) const {
    try {
      if (!file_.empty())
        write_file(file_, key_ + result);
    } catch (const Error&) {
    }
  }

private:
  void add_version(const fs::path& file) {
    std::error_code absent;
    key_ += file.string() + '\0' +
            std::to_string(fs::last_write_time(file, absent).time_since_epoch().count()) + '\0';
  }

  std::string key_; // All that the view depends on. The file starts with it.
  fs::path file_;   // Empty if the view is not kept.
};

SourceView inspect(std::vector<Compilation> units, const Compiler& compiler,
                   const Emitter& emitter) {
  for (Compilation& unit : units)
    name_this_process(unit.options);
  const bool can_cache = !compiler.identity.empty() && std::ranges::none_of(units, names_header);
  InspectRequest request = {std::move(units), emitter, compiler.identity,
                            can_cache ? answers_folder() : ""};
  const CachedView cached(request);
  if (std::optional<SourceView> view = cached.read())
    return std::move(*view);
  while (request.replies.size() < max_questions * request.units.size()) {
    const TemporaryFolder folder;
    write_file(folder.path() / "request", encode(request));
    run_inspector(folder.path());
    const std::string bytes = read_bytes(folder.path() / "result", 4 * max_text_bytes);
    InspectResult result = decode_result(bytes);
    if (!result.failure.empty())
      throw Error(result.failure);
    if (!result.question) {
      cached.write(bytes);
      return std::move(result.view);
    }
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
