#include "lib/base/options/parser.hpp"
#include "lib/base/process/interrupt.hpp"
#include "lib/base/support/text.hpp"
#include "lib/harness/known/failures.hpp"
#include "lib/opencl/toolchains/debuggers.hpp"
#include "lib/verify/export/cause_test.hpp"
#include "lib/verify/export/directive_test.hpp"
#include "runner/cli/commands.hpp"

#include <fmt/ranges.h>

namespace cldbg {
namespace {

void print_export(const exported::Bundle& bundle, const std::filesystem::path& folder) {
  Words tests;
  for (const std::string& path : bundle.paths()) {
    fmt::print("{}\n", (folder / path).string());
    if (path.ends_with(".exp"))
      tests.push_back((bundle.plain_c_tests.contains(path) ? "gdb.base/" : "gdb.opencl/") + path);
  }
  for (const std::string& note : bundle.notes)
    fmt::print("Note: {}\n", note);
  if (!tests.empty())
    fmt::print(
        "\nWith each test and its files in the folder of GDB's gdb/testsuite that is named below, "
        "run this in the gdb folder of its build:\n  make check TESTS={}\n",
        shell_quote(fmt::format("{}", fmt::join(tests, " "))));
}

} // namespace

int export_command(const Words& words) {
  Words subjects, known_files;
  std::string folder;
  bool may_replace = false;
  exported::Workplace workplace;
  OptionParser parser("cldbg export", "Writes tests that run in GDB's own testsuite, with no "
                                      "cldbg, and the text of a bug report for each cause.");
  parser.option("subject", "CAUSE|KERNEL.cl", subjects,
                "Causes of known failures, and kernels with directives");
  parser.option("-o,--output", "DIR", folder, "The folder to write to");
  parser.flag("--force", may_replace, "Replace files in it that have other content");
  parser.option("--known-failures", "FILE", known_files, "More known failures");
  parser.option("--gdb", "CMD", workplace.gdb, "The GDB whose answers the reports show");
  add_device_options(parser, workplace.device);
  parser.forms({"CAUSE... -o DIR [OPTION]...", "KERNEL.cl... -o DIR [OPTION]..."});
  parser.examples("  cldbg export gdb/logical-and -o upstream\n"
                  "  cldbg export sum.cl -o binutils-gdb/gdb/testsuite/gdb.opencl");
  if (!parser.parse(words))
    return exit_ok;
  if (subjects.empty() || folder.empty())
    throw parser.misuse("name a cause or a kernel, and a folder with -o");

  if (workplace.gdb != "gdb")
    find_debugger(workplace.gdb, &gdb_kind()); // Only the default one may be absent.

  const InterruptGuard guard;
  const known::Failures failures = known::read_failures(known_files);
  exported::Bundle bundle;
  for (const std::string& subject : subjects) {
    if (const known::Cause* cause = failures.find_cause(subject); cause && cause->id == subject)
      exported::add_cause(bundle, *cause, workplace);
    else if (subject.ends_with(".cl") || std::filesystem::is_regular_file(subject))
      exported::add_directive_test(bundle, subject, workplace.device);
    else
      throw Error(fmt::format("'{}' is no kernel file and no cause; cldbg's own causes are in {}",
                              subject, known::own_file().string()));
  }
  bundle.write(folder, may_replace);
  print_export(bundle, folder);
  return exit_ok;
}

} // namespace cldbg
