// The one view of a source: the program as a device's compiler sees it (docs/sources.md).
#pragma once

#include "lib/opencl/source/info.hpp"

#include <functional>

namespace cldbg {

// In a program under a layer, this holds the LD_LIBRARY_PATH that cldbg was started with.
constexpr const char* library_path_variable = "CLDBG_LIBRARY_PATH";

// From TEXT_LINE of a text on, its lines are those of FILE, starting at LINE.
struct Origin {
  std::size_t text_line = 1;
  std::string file;
  std::size_t line = 1;
};

// What the runtime's compiler is given.
struct Compilation {
  std::string text;
  std::string options;
  std::map<std::string, std::string> headers; // Those of clCompileProgram, by name.
  // The files that a debugger shall show, in the order of the text. They do not change __LINE__.
  std::vector<Origin> origins;
  std::map<std::string, std::vector<Origin>> header_origins;
};

constexpr const char* probe_kernel = "cldbg_probe";
constexpr std::size_t probe_bytes = std::size_t{1} << 18;

// A program for the runtime. A probe is built, and probe_kernel is run in one work-item on a buffer
// of probe_bytes; the answer is the string that it leaves there. Any other program is only
// compiled; the answer is the compiler's first error, or empty.
struct Question {
  bool is_probe = false;
  std::string text;
  std::string options;
};

// compiler.hpp makes one for a device. Without an identity no runtime is asked, and
// SourceInfo::errors says so if the source depends on one.
struct Compiler {
  std::string identity; // Answers are cached under it.
  std::function<std::string(const Question&)> answer;
};

// A row of the table in runner/inspect.cpp, and what that emitter is told. No name means none.
struct Emitter {
  std::string name;
  std::string settings;
};

struct SourceView {
  // One text without the user's macros, includes and conditionals. An emitter's text builds with
  // the unchanged options, causes no warning, and does not build if a layout is not the runtime's.
  // Without an emitter it has no #line, and is for building without -D, -U and -I.
  std::string text;
  std::string index; // The emitter's. Without one, it is the text with its #line directives.
  // Without an emitter, the runtime has confirmed the layouts of the kernels' parameters.
  SourceInfo info;
  std::vector<std::string> included; // The headers that were read.
};

// Throws Error, with the compiler's first error, where cldbg cannot follow the source. It neither
// forks nor handles signals, so that a layer can call it.
SourceView view_source(const Compilation& compilation, const Compiler& compiler,
                       const Emitter& emitter = {});

// Units that are linked, as one text that means the same.
SourceView view_linked(const std::vector<Compilation>& units, const Compiler& compiler);

// The first line of a build log that tells of an error, or else the first that is not empty.
std::string first_error(std::string_view log);

} // namespace cldbg
