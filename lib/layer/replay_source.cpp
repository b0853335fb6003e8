#include "lib/layer/replay_source.hpp"

#include "lib/launch/comments.hpp"
#include "lib/layer/source_text.hpp"
#include "lib/support/error.hpp"
#include "lib/support/text.hpp"

#include <set>
#include <utility>

namespace cldbg::layer {
namespace {

// Include folders are left out, as the headers are inlined.
BuildSettings settings_of(const std::string& options) {
  BuildSettings build;
  const std::vector<std::string> words = split_options(options);
  for (std::size_t at = 0; at < words.size(); ++at) {
    const std::string option = words[at].substr(0, 2);
    if (option != "-D" && option != "-I") {
      build.options += (build.options.empty() ? "" : " ") + words[at];
      continue;
    }
    std::string value = words[at].substr(2);
    if (value.empty() && ++at < words.size())
      value = words[at];
    if (option == "-D")
      build.defines.push_back(value);
  }
  return build;
}

std::string as_macros(const std::vector<std::string>& defines) {
  std::string text;
  for (const std::string& define : defines) {
    const std::string name = define.substr(0, define.find('='));
    text += "#undef " + name.substr(0, name.find('(')) + "\n#define " + name + " " +
            (name == define ? "1" : define.substr(name.size() + 1)) + "\n";
  }
  return text;
}

// The source's own directives were written for other launches, and its #line for other files.
std::string without_directives(const std::string& text) {
  std::set<std::size_t> directives;
  for (const Directive& directive : scan_directives(text))
    directives.insert(directive.line);
  std::string result;
  std::size_t number = 0;
  for (const std::string_view piece : split(text, '\n')) {
    std::string line(trim(piece).starts_with("#line ") ? "" : piece);
    if (const auto mark = line.find("cldbg:"); directives.contains(++number) && mark != line.npos)
      line.insert(mark, "was ");
    result += line + "\n";
  }
  return result;
}

} // namespace

ReplaySource make_replay_source(const std::vector<Compilation>& units) {
  ReplaySource source;
  for (const Compilation& unit : units) {
    source.build = settings_of(unit.options);
    if (units.size() > 1)
      source.text += as_macros(std::exchange(source.build.defines, {}));
    source.text += without_directives(normalize_text(inspect("--flatten", unit).output));
  }
  source.text = break_long_lines(source.text);

  std::string options = source.build.options;
  const std::string macros = as_macros(source.build.defines);
  source.info = source_info_from_json(
      inspect("", {macros + source.text, options, {}, units.front().device}).output);
  if (units.size() > 1)
    for (const std::string& error : source.info.errors)
      if (const auto at = error.find("redefinition"); at != error.npos)
        throw Error("its linked sources do not make one file: " + error.substr(at));
  return source;
}

std::string with_launch(const ReplaySource& source, const Launch& launch) {
  std::string text = source.text + "// Recorded by cldbg capture.\n// cldbg: launch";
  const std::vector<std::string> words = launch_words(launch);
  for (std::size_t at = 0; at + 1 < words.size(); at += 2)
    text += (at == 0 ? " " : " \\\n//   ") + words[at] + " " + shell_quote(words[at + 1]);
  return text + "\n";
}

} // namespace cldbg::layer
