// What "cldbg debug" and "cldbg replay" share: where to stop, and the gdb that does it.
#pragma once

#include "lib/base/process/process.hpp"
#include "lib/opencl/launch/launch.hpp"
#include "runner/cli/commands.hpp"

namespace cldbg {

// Where gdb is to stop, and what it does there.
struct StopOptions {
  Words breakpoints;
  Sizes work_item;
  unsigned long long launch_number = 0; // 0 for any.
  Words commands;
  std::string gdb = "gdb";
  std::string interpreter; // Empty for gdb's command line. With one, the editor starts the run.
  bool batch = false;
};

// USUAL_WORK_ITEM says where gdb stops without --work-item. WORDS get "--ex" for gdb's "-ex".
void add_stop_options(OptionParser& parser, StopOptions& options, Words& words,
                      const std::string& usual_work_item);

void add_interpreter_option(OptionParser& parser, StopOptions& options);

// The file that loads the extension into gdb.
std::filesystem::path extension_file();

// gdb with the extension. It runs SETUP, stops as OPTIONS say, and has MORE as its last words.
// The actions of cldbg-internal are in startup.py, of lib/debug/gdb/cldbg_gdb/cli or of replay
// beside it.
Process stopping_gdb(const StopOptions& options, const Words& setup, const Words& more);

// gdb takes no notice of a write that fails, so this leads its output through cldbg's own stream,
// unless that is a terminal.
void relay_output(Process& gdb);

} // namespace cldbg
