// cldbg-inspect KERNEL.cl [BUILD-OPTION...] prints a SourceInfo. lib/source/client.hpp runs it.
// With --mark first, it prints the text for debugging (marking.hpp); with --flatten, the text with
// its includes inlined. Both then exit with 1 if libclang saw errors.
#include "lib/source/inspect/declarations.hpp"
#include "lib/source/inspect/marking.hpp"
#include "lib/source/inspect/rewriter.hpp"
#include "lib/support/error.hpp"

#include <cstdio>

int main(int argc, char** argv) {
  using namespace cldbg;
  try {
    if (argc < 2)
      throw Error("usage: cldbg-inspect KERNEL.cl [BUILD-OPTION...]");
    if (const std::string mode = argv[1]; argc > 2 && (mode == "--mark" || mode == "--flatten")) {
      const TranslationUnit unit(argv[2], {argv + 3, argv + argc});
      const std::string text =
          mode == "--mark" ? mark_for_debugging(unit) : Rewriter(unit).result(false);
      std::fwrite(text.data(), 1, text.size(), stdout);
      return unit.errors().empty() ? exit_ok : exit_failed;
    }
    const TranslationUnit unit(argv[1], {argv + 2, argv + argc});
    const SourceInfo info = read_declarations(unit);
    std::puts(source_info_to_json(info).c_str());
    return exit_ok;
  } catch (const std::exception& failure) {
    std::fprintf(stderr, "%s\n", failure.what());
    return exit_cannot_run;
  }
}
