// cldbg-inspect KERNEL.cl [BUILD-OPTION...] prints a SourceInfo. lib/source/client.hpp runs it.
// With --mark first, it prints the markers' index and text; with --flatten, the text with its
// includes inlined. Both then exit with 1 if libclang saw errors.
#include "lib/instrument/markers.hpp"
#include "lib/source/inspect/declarations.hpp"
#include "lib/source/inspect/flatten.hpp"
#include "lib/support/error.hpp"

#include <cstdio>

namespace cldbg {
namespace {

int inspect(std::vector<std::string> words) {
  std::string mode;
  if (words.size() > 1 && (words[0] == "--mark" || words[0] == "--flatten")) {
    mode = words[0];
    words.erase(words.begin());
  }
  if (words.empty())
    throw Error("usage: cldbg-inspect KERNEL.cl [BUILD-OPTION...]");
  const std::vector<std::string> options(words.begin() + 1, words.end());
  const TranslationUnit unit(words[0], read_text(words[0]), options);
  if (mode.empty()) {
    std::puts(source_info_to_json(read_declarations(unit)).c_str());
    return exit_ok;
  }
  std::string text = flatten(unit, mode == "--mark");
  if (mode == "--mark") {
    const auto marked = instrument::emit_markers(TranslationUnit(words[0], text, options));
    text = marked.index + "\n" + marked.text;
  }
  std::fwrite(text.data(), 1, text.size(), stdout);
  return unit.errors().empty() ? exit_ok : exit_failed;
}

} // namespace
} // namespace cldbg

int main(int argc, char** argv) {
  try {
    return cldbg::inspect({argv + 1, argv + argc});
  } catch (const std::exception& failure) {
    std::fprintf(stderr, "%s\n", failure.what());
    return cldbg::exit_cannot_run;
  }
}
