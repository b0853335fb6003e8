#include "lib/base/options/parser.hpp"
#include "lib/base/support/error.hpp"
#include "lib/base/support/files.hpp"
#include "lib/base/support/text.hpp"
#include "lib/observe/layer/guest.hpp"
#include "lib/observe/layer/guest_libraries.hpp"
#include "lib/observe/layer/saved_capture.hpp"
#include "lib/observe/recording/breakpoints.hpp"
#include "lib/opencl/dump/saved_program.hpp"
#include "lib/opencl/launch/groups.hpp"
#include "lib/opencl/launch/provenance.hpp"
#include "lib/opencl/launch/run_options.hpp"
#include "lib/opencl/launch/work_item.hpp"
#include "lib/opencl/toolchains/runtimes.hpp"
#include "runner/cli/capture.hpp"
#include "runner/cli/capture_input.hpp"
#include "runner/cli/commands.hpp"
#include "runner/cli/debug_by_replay.hpp"
#include "runner/cli/paths.hpp"
#include "runner/cli/stops.hpp"

#include <algorithm>
#include <cstdlib>
#include <fmt/core.h>
#include <utility>

namespace cldbg {
namespace {

constexpr const char* debug_examples =
    R"(  cldbg debug blur.cl --global 1Mi --arg in=random:1Mi --arg out=zeros:1Mi \
      --break blur.cl:14 --work-item 100001
  cldbg debug blur.cl --break 14 --work-item 3,4 --batch -ex 'info locals' -ex next
  cldbg debug --break reduce -- ./app --size 512
  gdb -x $(cldbg debug --extension) ./app)";

struct DebugOptions : StopOptions {
  RunOptions run;
  DeviceChoice device;
  Words program;
  Words source_folders;
  bool refuse_binaries = false;
  bool show_extension = false;
  bool is_forced = false;
};

// What gdb runs.
struct Debuggee {
  Words words;
  std::string kind;   // A Kind of lib/debug/gdb/cldbg_gdb/cli/batch.py.
  std::string source; // The file that a line without a file name means, if there is one.
};

// A capture shows the user's files as copies in a cache, whose paths end as those files' do.
void seek_in_copies(std::string& where) {
  where.erase(0, where.find_first_not_of('/'));
}

// WHERE may name a line of a captured launch's own file, which gdb knows by the user's name for it.
void name_as_in_program(const KernelFile& file, const Provenance& provenance, std::string& where) {
  const auto [place, condition] = recording::split_condition(where);
  const recording::Linespec linespec = recording::read_linespec(place);
  const auto is_named = [&](const Origin& it) { return linespec.names_file(it.file); };
  if (linespec.line > 0 && !linespec.file.empty() &&
      linespec.names_file(fs::weakly_canonical(file.source_path)) &&
      std::ranges::none_of(provenance.origins, is_named)) {
    const Origin named = name_of_line(file, linespec.line);
    where = fmt::format("{}:{}{}", named.file, named.line, where.substr(place.size()));
  } else {
    seek_in_copies(where);
  }
}

bool parse(Words words, DebugOptions& options) {
  options.program = take_guest(words);
  OptionParser parser("cldbg debug", "Opens gdb at a line of a kernel, in one work-item. The "
                                     "kernel is a file, or is run by the PROGRAM after \"--\".");
  parser.forms({"KERNEL [OPTION]...", "CAPTURE [--launch N] [OPTION]...",
                "[OPTION]... -- PROGRAM [ARGUMENT]...", "--extension"});
  add_run_options(parser, options.run);
  add_launch_number_option(parser, options.launch_number, "Stop only in this launch");
  add_force_option(parser, options.is_forced);
  add_stop_options(parser, options, words, "any");
  add_interpreter_option(parser, options);
  parser.option("--source-dir", "DIR", options.source_folders,
                "Also look here for the files that hold a PROGRAM's kernels");
  parser.flag("--refuse-binaries", options.refuse_binaries, refuse_binaries_help);
  parser.flag("--extension", options.show_extension,
              "Print the file that loads the extension into plain gdb");
  add_device_options(parser, options.device);
  parser.examples(debug_examples);
  if (!parser.parse(words))
    return false;
  if (options.program.empty() && options.run.file.empty() && !options.show_extension)
    throw parser.misuse("name a kernel file, or a program after \"--\"");
  if (!options.program.empty() && options.run != RunOptions{})
    throw parser.misuse("a program makes its own launches: give no kernel file or LAUNCH with it");
  choose_launch(options.run.file, options.launch_number);
  if (is_capture(options.run.file)) {
    std::ranges::for_each(options.breakpoints, seek_in_copies);
    options.program = capture_as_program(std::exchange(options.run, {}));
  }
  return true;
}

bool names_line(const std::string& where) {
  return !where.empty() && where.find_first_not_of("0123456789") == where.find(' ');
}

// Markers are added to source. A binary has none, so its breakpoints are gdb's own.
void prepare_binary(DebugOptions& options, const std::vector<Launch>& launches) {
  if (!options.work_item.empty())
    throw Error("--work-item needs the source, and " + options.run.file + " is a binary or a dump");
  if (options.breakpoints.empty())
    for (const Launch& launch : launches)
      options.breakpoints.push_back(launch.kernel);
  if (options.breakpoints.front().empty())
    throw Error("name the kernel with --kernel, or a place with --break");
  for (std::string& where : options.breakpoints) {
    if (names_line(where))
      throw Error("--break " + where + ": for a binary, give FILE:LINE");
    where.insert(0, "-qualified ");
  }
}

bool asks_for_results(const RunOptions& run, const std::vector<Launch>& launches) {
  return !run.prints.empty() || !run.saves.empty() ||
         std::ranges::any_of(launches, [](const Launch& it) { return !it.expectations.empty(); });
}

// Checks the options against the kernel file.
Debuggee prepare_kernel(DebugOptions& options) {
  options.run.file = kernel_input(options.run.file);
  check_outputs(options.run, "", options.is_forced);
  options.run.launch =
      with_groups_of_run(options.run, launches_of(options.run), options.device.environment());
  const std::vector<Launch> launches = launches_of(options.run);
  if (options.launch_number > launches.size())
    throw Error(fmt::format("--launch {}: the last launch is number {}", options.launch_number,
                            launches.size()));
  Debuggee runner{runner_command(options.run),
                  asks_for_results(options.run, launches) ? "kernel-with-results" : "kernel"};
  if (is_saved_program(options.run.file)) {
    prepare_binary(options, launches);
  } else {
    check_work_item(options.work_item, launches);
    const KernelFile file = read_kernel_file(options.run.file);
    runner.source = fs::weakly_canonical(file.source_path);
    if (const auto provenance = provenance_of(file); provenance && !provenance->origins.empty()) {
      const SourceInfo info = view_without_runtime(file, launches[0].build).info;
      if (const SourceFunction* kernel = info.find_function(launches[0].kernel))
        runner.source = kernel->file;
      for (std::string& where : options.breakpoints)
        name_as_in_program(file, *provenance, where);
    }
  }
  return runner;
}

Process gdb_process(const DebugOptions& options, const Debuggee& debuggee) {
  Words setup = {"cldbg-internal prepare " + debuggee.kind + (options.batch ? " batch" : "")};
  if (!debuggee.source.empty())
    setup.push_back("cldbg-internal source " + debuggee.source);
  // gdb itself must not load these.
  for (const auto& [name, value] : library_environment(debuggee.words[0], options.device))
    setup.push_back("cldbg-internal setenv " + name + "=" + value);
  // Demangling the runner's own names would take a sixth of a short session. The extension turns it
  // on again before a kernel is loaded.
  Words arguments = debuggee.kind == "program" ? Words() : Words{"-iex", "set demangle-style none"};
  arguments.emplace_back("--args");
  arguments.insert(arguments.end(), debuggee.words.begin(), debuggee.words.end());
  return stopping_gdb(options, setup, arguments);
}

} // namespace

int debug_command(const Words& words) {
  DebugOptions options;
  if (!parse(words, options))
    return exit_ok;
  if (options.show_extension) {
    fmt::print("{}\n", extension_file().string());
    return exit_ok;
  }
  const bool is_kernel_file = options.program.empty();
  use_writable_kernel_cache();
  prefer_debuggable_device();
  const Debuggee debuggee = is_kernel_file ? prepare_kernel(options)
                                           : Debuggee{executable_words(options.program), "program"};
  Process gdb = gdb_process(options, debuggee);
  gdb.is_users_program = !is_kernel_file;
  gdb.environment.merge(options.device.environment());
  if (options.refuse_binaries && !is_kernel_file)
    gdb.environment[refuse_binaries_variable] = "1";
  if (options.launch_number > 0)
    gdb.environment[chosen_launch_variable] = std::to_string(options.launch_number);
  for (const std::string& folder : options.source_folders) {
    if (!std::filesystem::is_directory(folder))
      throw Error("--source-dir " + folder + ": no such folder");
    gdb.environment["CLDBG_SOURCE_PATH"] += std::filesystem::absolute(folder).string() + ":";
  }
  const std::optional<DeviceFacts> device =
      is_kernel_file ? describe_chosen_device(options.device.environment())
                     : device_or_complaint(options.device);
  if (device && must_debug_by_replay(*device)) {
    if (is_kernel_file)
      return debug_kernel_by_replay(options, options.run, debuggee.kind == "kernel-with-results",
                                    options.device);
    if (!options.source_folders.empty())
      setenv("CLDBG_SOURCE_PATH", gdb.environment["CLDBG_SOURCE_PATH"].c_str(), 1);
    return debug_program_by_replay(options, options.program, options.refuse_binaries,
                                   options.device);
  }
  // A program keeps the real stream, as its children may still write to it after cldbg has ended.
  if (options.batch && is_kernel_file)
    relay_output(gdb);
  return run_process(gdb).shell_status();
}

} // namespace cldbg
