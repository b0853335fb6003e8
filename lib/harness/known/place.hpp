#pragma once

#include "lib/base/support/error.hpp"

namespace cldbg::known {

// A line of a file of known failures.
struct Place {
  std::string file;
  std::size_t line = 0;

  std::string text() const { return file + ":" + std::to_string(line); }
  Error error(const std::string& cause) const { return error_at(file, line, cause); }
};

} // namespace cldbg::known
