// For the extension's core/settings.py: the variables that a debugged program starts with.
#include "lib/observe/layer/guest.hpp"

// LAYERS is the program's OPENCL_LAYERS. The result has a line NAME=VALUE for each variable, and
// lasts until the next call.
extern "C" [[gnu::visibility("default")]] const char* cldbg_debug_environment(const char* layers) {
  using namespace cldbg;
  Environment added = layer_environment("cldbg-debug-layer.so", layers);
  added.merge(serial_environment());
  static std::string text;
  text.clear();
  for (const auto& [name, value] : added)
    text.append(name).append("=").append(value).append("\n");
  return text.c_str();
}
