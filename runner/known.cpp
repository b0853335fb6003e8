// cldbg-known: prints the known failures for the DejaGnu library, and for docs/known-bugs.md.

#include "lib/base/options/parser.hpp"
#include "lib/base/process/process.hpp"
#include "lib/base/support/text.hpp"
#include "lib/harness/known/page.hpp"
#include "lib/harness/known/records.hpp"

#include <cstdio>

namespace cldbg::known {
namespace {

// COMMAND is what the DejaGnu library gives the shell to start the debugger.
std::filesystem::path program_of(const std::string& command) {
  const auto words = split_words(command);
  return words.empty() ? "" : find_program(words.front()).value_or("");
}

std::string answer(const std::vector<std::string>& words) {
  std::string question, test, debugger;
  std::vector<std::string> files, fixed;
  Programs programs;
  unsigned long long local_size = 1;
  OptionParser parser("cldbg-known", "Prints the known failures for the DejaGnu library.");
  parser.option("question", "needs|entries|reproducers|page", question, "What to print");
  parser.option("--file", "FILE", files, "More known failures");
  parser.option("--test", "NAME", test, "The test, as results name it");
  parser.option("--program", "'NAME VERSION'", programs, "A debugger or runtime in use");
  parser.option("--debugger", "CMD", debugger, "The debugger's command");
  parser.option("--fixed", "CAUSE", fixed, "A cause that is fixed in that debugger");
  parser.number("--local", local_size, 1, 16, "The size of the reproducers' work-groups");
  if (!parser.parse(words))
    return "";

  const Failures failures = read_failures(files);
  for (const auto& cause : fixed)
    failures.require_cause(cause);
  if (question == "needs")
    return format_needs(failures, test);
  if (question == "entries")
    return format_entries(failures, test, {program_of(debugger), fixed}, programs);
  if (question == "reproducers")
    return format_reproducers(failures, programs, static_cast<int>(local_size));
  if (question == "page")
    return format_page(failures);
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
