#include "lib/base/options/parser.hpp"
#include "lib/base/process/interrupt.hpp"
#include "lib/base/support/text.hpp"
#include "lib/harness/known/failures.hpp"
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
      tests.push_back("gdb.opencl/" + path);
  }
  for (const std::string& note : bundle.notes)
    fmt::print("Note: {}\n", note);
  if (!tests.empty())
    fmt::print(
        "\nWith these files in GDB's gdb/testsuite/gdb.opencl, run this in the gdb folder of "
        "its build:\n  make check TESTS={}\n",
        shell_quote(fmt::format("{}", fmt::join(tests, " "))));
}

} // namespace

int export_command(const Words& words) {
  Words subjects, known_files;
  std::string folder;
  bool may_replace = false;
  DeviceChoice device;
  OptionParser parser("cldbg export", "Writes tests that run in GDB's own testsuite, with no "
                                      "cldbg, and the text of a bug report for each cause.");
  parser.option("subject", "CAUSE|KERNEL.cl", subjects,
                "Causes of known failures, and kernels with directives");
  parser.option("-o,--output", "DIR", folder, "The folder to write to");
  parser.flag("--force", may_replace, "Replace files in it that have other content");
  parser.option("--known-failures", "FILE", known_files, "More known failures");
  add_device_options(parser, device);
  parser.forms({"CAUSE... -o DIR [OPTION]...", "KERNEL.cl... -o DIR [OPTION]..."});
  parser.examples("  cldbg export gdb/logical-and -o upstream\n"
                  "  cldbg export sum.cl -o binutils-gdb/gdb/testsuite/gdb.opencl");
  if (!parser.parse(words))
    return exit_ok;
  if (subjects.empty() || folder.empty())
    throw parser.misuse("name a cause or a kernel, and a folder with -o");

  const InterruptGuard guard;
  const known::Failures failures = known::read_failures(known_files);
  exported::Bundle bundle;
  for (const std::string& subject : subjects) {
    if (const known::Cause* cause = failures.find_cause(subject); cause && cause->id == subject)
      exported::add_cause(bundle, *cause, device);
    else if (subject.ends_with(".cl") || std::filesystem::is_regular_file(subject))
      exported::add_directive_test(bundle, subject, device);
    else
      throw Error(fmt::format("'{}' is no kernel file and no cause; cldbg's own causes are in {}",
                              subject, known::own_file().string()));
  }
  bundle.write(folder, may_replace);
  print_export(bundle, folder);
  return exit_ok;
}

} // namespace cldbg
