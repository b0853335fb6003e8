#include "lib/observe/layer/replay_source.hpp"

#include "lib/base/support/cache.hpp"
#include "lib/base/support/text.hpp"
#include "lib/observe/layer/source_text.hpp"
#include "lib/opencl/binary/spirv.hpp"
#include "lib/opencl/launch/comments.hpp"
#include "lib/opencl/launch/provenance.hpp"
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

// The source's own directives were written for other launches.
std::string without_directives(const std::string& text) {
  std::set<std::size_t> directives;
  for (const Directive& directive : scan_directives(text))
    directives.insert(directive.line);
  std::string result;
  std::size_t number = 0;
  for (const std::string_view piece : split(text, '\n')) {
    std::string line(piece);
    if (const auto mark = line.find("cldbg:"); directives.contains(++number) && mark != line.npos)
      line.insert(mark, "was ");
    result += line + "\n";
  }
  return result;
}

// Text that is in no file of the user's was named after a copy in a cache, whose place is not kept.
std::string without_cache(const fs::path& file) {
  static const fs::path& cache = *new fs::path(cache_folder("sources"));
  const fs::path inside = file.lexically_relative(cache);
  if (inside.empty() || *inside.begin() == "..")
    return file;
  return inside.lexically_relative(*inside.begin());
}

// Turns the #line directives of SOURCE's text into its origins.
void take_out_origins(ReplaySource& source) {
  std::string text;
  std::size_t number = 1;
  for (const std::string_view line : split(source.text, '\n'))
    if (const auto directive = line_directive_in(line)) {
      if (!source.origins.empty() && source.origins.back().text_line == number)
        source.origins.pop_back();
      source.origins.push_back({number, without_cache(directive->file), directive->line});
    } else {
      text.append(trim(line).starts_with("#line ") ? "" : line).append("\n");
      ++number;
    }
  source.text = text;
}

} // namespace

ReplaySource replay_from_source(std::vector<Compilation> units, const Compiler& compiler,
                                Lines lines) {
  std::string whole;
  for (Compilation& unit : units)
    whole = with_line_directives(give_names(unit, [](const std::string&) {}), unit.options);
  const Compilation& unit = units.back();
  SourceView view = units.size() == 1 ? view_source(unit, compiler) : view_linked(units, compiler);
  ReplaySource source = {.build = {.options = compiler_options(unit.options)}, .info = view.info};
  source.compilation.options = source.build.options;
  source.is_preprocessed = units.size() > 1 || !stands_alone(unit, view);
  if (!source.is_preprocessed) {
    source.compilation.options = unit.options;
    view.index = whole;
    for (const BuildOption& option : read_build_options(unit.options))
      if (option.kind == BuildOption::Kind::define)
        source.build.defines.push_back(option.value);
  }
  source.text = without_directives(view.index);
  if (lines == Lines::own)
    take_out_origins(source);
  if (lines == Lines::own &&
      std::ranges::all_of(source.origins, is_name_of_unmatched_text, &Origin::file)) {
    source.origins.clear();
    source.text = break_long_lines(source.text);
  }
  source.compilation.text = source.text;
  return source;
}

ReplaySource replay_from_spirv(const std::string& module, const std::string& options) {
  return {.spirv = module,
          .build = {.options = compiler_options(options)},
          .info = read_spirv(module).declarations};
}

std::string with_launch(const ReplaySource& source, const Launch& launch, std::uint64_t number) {
  std::string text = source.text +
                     format_provenance({number, source.origins, source.is_preprocessed}) +
                     "// cldbg: launch";
  const std::vector<std::string> words = launch_words(launch);
  for (std::size_t at = 0; at + 1 < words.size(); at += 2)
    text += (at == 0 ? " " : " \\\n//   ") + words[at] + " " + shell_quote(words[at + 1]);
  return text + "\n";
}

} // namespace cldbg::layer
