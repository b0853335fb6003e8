#include "lib/observe/layer/guest.hpp"

#include "lib/base/support/error.hpp"
#include "lib/base/support/files.hpp"
#include "lib/base/support/layout.hpp"
#include "lib/base/support/text.hpp"
#include "lib/opencl/source/view.hpp"

#include <algorithm>
#include <cstdlib>
#include <fstream>

namespace cldbg {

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

Environment layer_environment(const std::string& layer) {
  const char* others = std::getenv("OPENCL_LAYERS");
  const std::string layers =
      (others && *others ? others + std::string(":") : "") + (tools_folder() / layer).string();
  Environment variables = {{"OPENCL_LAYERS", layers}, {"CLDBG_LAYERS", layers}};
  const char* library_path = std::getenv("LD_LIBRARY_PATH");
  variables[library_path_variable] = library_path ? library_path : "";
  const std::string settings = read_text(data_folder() / "lib/observe/layer/caches-off.txt");
  for (const std::string_view line : split(settings, '\n'))
    if (const std::size_t equals = line.find('='); equals != line.npos && !line.starts_with('#'))
      variables.emplace(line.substr(0, equals), line.substr(equals + 1));
  return variables;
}

} // namespace cldbg
