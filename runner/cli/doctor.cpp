#include "lib/base/options/parser.hpp"
#include "lib/base/support/error.hpp"
#include "lib/verify/doctor/survey.hpp"
#include "runner/cli/commands.hpp"

#include <fmt/core.h>

namespace cldbg {

int doctor_command(const Words& words) {
  SurveyRequest request;
  unsigned long long seconds = 60;
  bool json = false;
  OptionParser parser("cldbg doctor",
                      "Lists runtimes, devices and debuggers, tries them, and says what to do "
                      "about what does not work.");
  parser.option("--runtime", "RUNTIME", request.runtimes,
                "Only this one: a name, an .icd file or a vendors folder; may be repeated");
  add_device_options_without_runtime(parser, request.device);
  parser.option("--gdb", "CMD", request.debuggers,
                "Only this gdb or lldb, with any flags, on every device; may be repeated");
  parser.option("--board", "NAME", request.boards,
                "Also try this DejaGnu board, or its .exp file; may be repeated");
  parser.number("--timeout", seconds, 1, 86'400, "Seconds that each try may take (default: 60)");
  parser.flag("--json", json, "Print one JSON document in place of the text");
  parser.forms({"[OPTION]..."});
  parser.examples(
      "  cldbg doctor\n  cldbg doctor --runtime pocl --gdb ~/binutils-gdb/build/gdb/gdb");
  if (!parser.parse(words))
    return exit_ok;
  request.timeout = Seconds(seconds);
  const Diagnosis diagnosis = survey(request);
  fmt::print("{}", json ? diagnosis_as_json(diagnosis) : diagnosis_as_text(diagnosis));
  return status_of(diagnosis);
}

} // namespace cldbg
