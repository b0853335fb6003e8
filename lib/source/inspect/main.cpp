// cldbg-inspect KERNEL.cl [BUILD-OPTION...] prints a SourceInfo. lib/source/client.hpp runs it.
#include "lib/source/inspect/declarations.hpp"
#include "lib/support/error.hpp"

#include <cstdio>

int main(int argc, char** argv) {
  using namespace cldbg;
  try {
    if (argc < 2)
      throw Error("usage: cldbg-inspect KERNEL.cl [BUILD-OPTION...]");
    const TranslationUnit unit(argv[1], {argv + 2, argv + argc});
    const SourceInfo info = read_declarations(unit);
    std::puts(source_info_to_json(info).c_str());
    return exit_ok;
  } catch (const std::exception& failure) {
    std::fprintf(stderr, "%s\n", failure.what());
    return exit_cannot_run;
  }
}
