// cldbg-known: prints the known failures for the DejaGnu library.

#include "lib/known/records.hpp"
#include "lib/options/parser.hpp"

#include <cstdio>

namespace cldbg::known {
namespace {

std::string answer(const std::vector<std::string>& words) {
  std::string question, test;
  std::vector<std::string> files;
  Programs programs;
  OptionParser parser("cldbg-known", "Prints the known failures for the DejaGnu library.");
  parser.option("question", "needs|entries", question, "What to print");
  parser.option("--file", "FILE", files, "More known failures");
  parser.option("--test", "NAME", test, "The test, as results name it");
  parser.option("--program", "'NAME VERSION'", programs, "A debugger or runtime in use");
  if (!parser.parse(words))
    return "";

  const Failures failures = read_failures(files);
  if (question == "needs")
    return format_needs(failures, test);
  if (question == "entries")
    return format_entries(failures, test, programs);
  throw Error("there is no question '" + question + "'; --help lists them");
}

} // namespace
} // namespace cldbg::known

int main(int argc, char** argv) {
  try {
    const std::string text = cldbg::known::answer({argv + 1, argv + argc});
    if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0)
      throw cldbg::Error("cannot write the known failures");
    return cldbg::exit_ok;
  } catch (const std::exception& failure) {
    std::fprintf(stderr, "%s\n", failure.what());
    return cldbg::exit_cannot_run;
  }
}
