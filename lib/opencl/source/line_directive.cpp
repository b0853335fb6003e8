#include "lib/opencl/source/line_directive.hpp"

#include "lib/host/cldbg_host.h"

#include <memory>

namespace cldbg {

std::string line_directive(const std::string& file, std::size_t line) {
  // The host library knows how to quote any name.
  const std::unique_ptr<char, void (*)(void*)> first_line(
      cldbg_name_source(file.c_str(), "", nullptr), std::free);
  if (!first_line)
    throw std::bad_alloc();
  std::string_view quoted = first_line.get();
  quoted = quoted.substr(0, quoted.find('\n') + 1).substr(quoted.find('"'));
  return "#line " + std::to_string(line) + " " + std::string(quoted);
}

} // namespace cldbg
