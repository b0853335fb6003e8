#include "lib/observe/layer/replay_source.hpp"

#include "lib/base/support/text.hpp"
#include "lib/observe/layer/capture_log.hpp"
#include "lib/observe/layer/source_text.hpp"
#include "lib/opencl/binary/spirv.hpp"
#include "lib/opencl/launch/comments.hpp"
#include "lib/opencl/source/build_options.hpp"

#include <algorithm>
#include <set>

namespace cldbg::layer {
namespace {

// Those that still matter once the text is preprocessed.
std::string compiler_options(const std::string& options) {
  std::string kept;
  for (const BuildOption& option : read_build_options(options))
    if (option.kind == BuildOption::Kind::other)
      kept += (kept.empty() ? "" : " ") + option.written;
  return kept;
}

// The user's own text, with its comments and macros, is easier to read and suits other devices.
// It will do if it means the same in another file, and with other line breaks.
bool stands_alone(const Compilation& unit, const SourceView& view) {
  return view.included.empty() && !may_name_its_place(unit.text, unit.options) &&
         std::ranges::count(read_build_options(unit.options), BuildOption::Kind::undefine,
                            &BuildOption::kind) == 0;
}

// The source's own directives were written for other launches, and its #line for other files.
std::string without_directives(const std::string& text, Lines lines) {
  std::set<std::size_t> directives;
  for (const Directive& directive : scan_directives(text))
    directives.insert(directive.line);
  std::string result;
  std::size_t number = 0;
  for (const std::string_view piece : split(text, '\n')) {
    std::string line(lines == Lines::own && trim(piece).starts_with("#line ") ? "" : piece);
    if (const auto mark = line.find("cldbg:"); directives.contains(++number) && mark != line.npos)
      line.insert(mark, "was ");
    result += line + "\n";
  }
  return result;
}

} // namespace

ReplaySource replay_from_source(std::vector<Compilation> units, const Compiler& compiler,
                                Lines lines) {
  std::string whole = normalize_text(units.back().text);
  if (lines == Lines::users)
    for (Compilation& unit : units)
      whole = with_line_directives(give_names(unit, [](const std::string&) {}), unit.options);
  const Compilation& unit = units.back();
  SourceView view = units.size() == 1 ? view_source(unit, compiler) : view_linked(units, compiler);
  ReplaySource source = {.build = {.options = compiler_options(unit.options)}, .info = view.info};
  source.compilation.options = source.build.options;
  if (units.size() == 1 && stands_alone(unit, view)) {
    source.compilation.options = unit.options;
    view.text = view.index = whole;
    for (const BuildOption& option : read_build_options(unit.options))
      if (option.kind == BuildOption::Kind::define)
        source.build.defines.push_back(option.value);
  }
  source.text = lines == Lines::users ? without_directives(view.index, lines)
                                      : break_long_lines(without_directives(view.text, lines));
  source.compilation.text = source.text;
  return source;
}

ReplaySource replay_from_spirv(const std::string& module, const std::string& options) {
  return {.spirv = module,
          .build = {.options = compiler_options(options)},
          .info = read_spirv(module).declarations};
}

std::string with_launch(const ReplaySource& source, const Launch& launch) {
  std::string text = source.text + capture_remark + "// cldbg: launch";
  const std::vector<std::string> words = launch_words(launch);
  for (std::size_t at = 0; at + 1 < words.size(); at += 2)
    text += (at == 0 ? " " : " \\\n//   ") + words[at] + " " + shell_quote(words[at + 1]);
  return text + "\n";
}

} // namespace cldbg::layer
