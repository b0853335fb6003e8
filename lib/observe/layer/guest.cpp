#include "lib/observe/layer/guest.hpp"

#include "lib/base/support/error.hpp"
#include "lib/base/support/files.hpp"
#include "lib/base/support/layout.hpp"
#include "lib/base/support/text.hpp"
#include "lib/host/cldbg_host.h"
#include "lib/opencl/source/view.hpp"

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <unistd.h>

namespace cldbg {
namespace {

// Before a serial setting's name, for the value that the user had given it.
constexpr const char* users_prefix = "CLDBG_USERS_";

Environment::value_type split_assignment(std::string_view text) {
  const std::size_t equals = text.find('=');
  return {std::string(text.substr(0, equals)), std::string(text.substr(equals + 1))};
}

Environment serial_settings() {
  Environment variables;
  std::size_t count = 0;
  const cldbg_profile* profiles = cldbg_profiles(&count);
  for (std::size_t at = 0; at < count; ++at)
    for (const std::string& setting : split_words(profiles[at].serial_environment))
      variables.insert(split_assignment(setting));
  return variables;
}

} // namespace

std::vector<std::string> take_guest(std::vector<std::string>& words) {
  const auto dashes = std::ranges::find(words, "--");
  if (dashes == words.end())
    return {};
  std::vector<std::string> guest(dashes + 1, words.end());
  if (guest.empty())
    throw Error("name a program after \"--\"");
  words.erase(dashes, words.end());
  return guest;
}

std::vector<std::string> executable_words(std::vector<std::string> words) {
  constexpr int max_interpreters = 4; // As in Linux.
  for (int depth = 0; depth <= max_interpreters; ++depth) {
    const auto program = find_program(words[0]);
    if (!program)
      throw Error("cannot run " + words[0] + ": no such executable file");
    char start[256] = "";
    std::ifstream(*program).get(start, sizeof start);
    if (!std::string_view(start).starts_with("#!"))
      return words;
    const std::string_view line = trim(start + 2);
    const std::string_view interpreter = line.substr(0, line.find_first_of(" \t"));
    const std::string_view argument = trim(line.substr(interpreter.size()));
    words[0] = *program;
    if (!argument.empty())
      words.emplace(words.begin(), argument);
    // After an exec, gdb's "run" would start the second program with the first one's arguments.
    if (!interpreter.ends_with("/env") || argument.empty() || argument.find(' ') != argument.npos)
      words.emplace(words.begin(), interpreter);
  }
  throw Error("cannot run " + words.back() + ": its interpreters are scripts without end");
}

Environment layer_environment(const std::string& layer, const std::string& others) {
  std::string layers = tools_folder() / layer;
  if (!others.empty())
    layers = others.ends_with(layers) ? others : others + ":" + layers;
  Environment variables = {{"OPENCL_LAYERS", layers},
                           {"CLDBG_LAYERS", layers},
                           // A cache would hand the runtime an earlier run's binary, and no source.
                           {"OPENCV_OPENCL_CACHE_ENABLE", "0"},
                           {"PYOPENCL_NO_CACHE", "1"}};
  if (const char* library_path = std::getenv("LD_LIBRARY_PATH"); library_path && *library_path)
    variables[library_path_variable] = library_path;
  return variables;
}

Environment serial_environment() {
  Environment variables = serial_settings();
  for (const auto& [name, value] : serial_settings())
    if (const char* users = std::getenv(name.c_str()); users && users != value)
      variables[users_prefix + name] = users;
  return variables;
}

Environment environment_without_debugger() {
  Environment variables;
  for (char** entry = environ; *entry != nullptr; ++entry)
    variables.insert(split_assignment(*entry));
  for (const auto& [name, value] : serial_settings())
    if (const auto users = variables.find(users_prefix + name); users != variables.end())
      variables[name] = users->second;
    else
      variables.erase(name);
  variables.erase("OPENCL_LAYERS");
  variables.erase("CLDBG_LAYERS");
  return variables;
}

} // namespace cldbg
