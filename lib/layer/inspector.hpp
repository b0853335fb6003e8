#pragma once

#include "lib/layer/layer.hpp"

#include <map>

namespace cldbg::layer {

// What the compiler is given. HEADERS are those of clCompileProgram, by name.
struct Compilation {
  std::string text;
  std::string options;
  std::map<std::string, std::string> headers;
  cl_device_id device = nullptr;
};

struct Inspection {
  std::string output;
  bool saw_errors = false;
};

// Runs cldbg-inspect with MODE, --mark or --flatten, or "" for a SourceInfo. Throws Error.
Inspection inspect(const std::string& mode, const Compilation& compilation);

// Build options as runtimes read them: words between spaces, which double quotes may hold together.
std::vector<std::string> split_options(std::string_view options);

} // namespace cldbg::layer
