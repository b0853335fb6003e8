#include "lib/opencl/source/inspect/fragments.hpp"

#include "lib/base/process/process.hpp"
#include "lib/base/support/error.hpp"
#include "lib/base/support/text.hpp"
#include "lib/opencl/source/inspect/clang_files.hpp"
#include "lib/opencl/source/line_directive.hpp"

#include <algorithm>
#include <numeric>

namespace cldbg {
namespace {

// It starts each fragment's line, and the fragment's number follows it.
constexpr std::string_view fragment_tag = "__cldbg_fragment_";

// The program's definitions, with each fragment among them at its place.
std::string among_macros(const Preprocessed& source, const std::vector<Fragment>& fragments) {
  std::vector<std::size_t> order(fragments.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::size_t at) { return fragments[at].offset; });
  std::string text;
  auto change = source.macro_changes.begin();
  for (const std::size_t at : order) {
    for (; change != source.macro_changes.end() && change->offset <= fragments[at].offset; ++change)
      text += change->directive + "\n";
    text += line_directive(fragment_file, at + 1) + std::string(fragment_tag) + std::to_string(at) +
            " " + fragments[at].text + "\n";
  }
  return text;
}

} // namespace

std::optional<std::pair<std::size_t, std::string>> fragment_error(std::string_view message) {
  const std::string start = std::string(fragment_file) + ":";
  constexpr std::string_view word = " error: ";
  const std::size_t at = message.find(word);
  if (!message.starts_with(start) || at == message.npos)
    return std::nullopt;
  return std::pair(std::stoul(std::string(message.substr(start.size()))) - 1,
                   std::string(message.substr(at + word.size())));
}

std::vector<Expansion> expand_fragments(const Preprocessed& source,
                                        const std::vector<Fragment>& fragments,
                                        const std::string& directives) {
  const ProcessResult result =
      run_process({.words = {clang_program(), "-cc1", "-E", "-P", "-undef", "-xcl", "-w",
                             "-cl-std=" + source.runtime.language(), "-fno-caret-diagnostics"},
                   .input = directives + among_macros(source, fragments)});
  if (result.status < 0)
    throw Error("Clang's preprocessor " + result.describe());
  std::vector<Expansion> expansions(fragments.size());
  for (const std::string_view line : split(result.out, '\n')) {
    if (!line.starts_with(fragment_tag))
      continue;
    const std::string rest(line.substr(fragment_tag.size()));
    std::size_t digits = 0;
    Expansion& expansion = expansions.at(std::stoul(rest, &digits));
    expansion.text = trim(std::string_view(rest).substr(digits));
  }
  for (const std::string_view line : split(result.err, '\n'))
    if (const auto fault = fragment_error(line))
      expansions.at(fault->first).error = fault->second;
  return expansions;
}

} // namespace cldbg
