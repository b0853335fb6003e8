#include "lib/base/options/parser.hpp"
#include "lib/base/support/error.hpp"
#include "lib/opencl/dump/request.hpp"
#include "lib/opencl/dump/summary.hpp"
#include "runner/cli/commands.hpp"
#include "runner/cli/paths.hpp"

#include <cstdio>

namespace cldbg {

int dump_command(const Words& words) {
  DumpRequest request;
  OptionParser parser("cldbg dump", "Saves a program's binary, takes it apart for standard tools, "
                                    "and reports its debug information.");
  parser.forms({"KERNEL -o DIR [OPTION]...", "BINARY [--source KERNEL] -o DIR [OPTION]..."});
  parser.option("KERNEL", "FILE", request.input,
                "The kernel's file, or a binary that any tool saved");
  parser.option("-o,--output", "DIR", request.folder, "The folder to write");
  parser.flag("--force", request.replace, "Replace files in it, and an earlier dump");
  parser.flag("--debug", request.debug, "Build as for a debugger, unoptimised");
  parser.flag("--no-debug-info", request.no_debug_info,
              "Build without -g, which changes some runtimes' code");
  parser.option("--source", "FILE", request.source, "The kernel file that a binary was built from");
  add_launch_options(parser, request.launch);
  add_device_options(parser, request.device);
  parser.number("--timeout", request.timeout, 1, 1'000'000,
                "Seconds to wait for the build and launches (default: 300)");
  parser.examples("  cldbg dump blur.cl -o blur.dump --local 64\n"
                  "  cldbg dump blur.cl -o blur.dump --force --debug --local 1 --runtime pocl-7.1\n"
                  "  cldbg dump saved.bin --source blur.cl -o saved.dump");
  if (!parser.parse(words))
    return exit_ok;
  if (request.input.empty() || request.folder.empty())
    throw parser.misuse("name a kernel file or a binary, and a folder with -o");
  if (request.debug && request.no_debug_info)
    throw Error("--debug and --no-debug-info exclude each other");
  request.input = kernel_input(request.input);
  std::fputs(format_summary(make_dump(request), request.folder).c_str(), stdout);
  return exit_ok;
}

} // namespace cldbg
