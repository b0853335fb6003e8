#include "lib/opencl/launch/run_options.hpp"

#include "lib/base/options/parser.hpp"
#include "lib/opencl/toolchains/devices.hpp"

namespace cldbg {

void add_run_options(OptionParser& parser, RunOptions& options) {
  parser.option("KERNEL", "FILE", options.file,
                "The kernel's file, a program binary, a dump, a capture or one of its launches");
  add_launch_options(parser, options.launch);
  parser.option("--print", "NAME", options.prints, "Print a buffer or image afterwards");
  const auto add_save = [&options](const std::string& word) {
    options.saves.push_back(parse_assignment(word, "--save"));
  };
  parser.repeatable("--save", "NAME=FILE", add_save,
                    "Save a buffer or image afterwards, as .npy, .bin or text");
  parser.number("--repeat", options.repeat, 1, 1'000'000,
                "Time each launch this often, from the same inputs");
  parser.flag("--debug", options.debug,
              "Run as under a debugger: unoptimised, one work-item at a time");
}

void add_runner_options(OptionParser& parser, RunOptions& options) {
  add_run_options(parser, options);
  parser.option("--journal", "FILE", options.journal, "Record progress and outcomes here");
  parser.flag("--quiet", options.quiet, "Leave standard output to the kernel");
  parser.flag("--as-program", options.as_program, "Make a capture's launches, and compare nothing");
  parser.flag("--only-groups", options.only_groups, "Find the size of the groups, and stop there");
  parser.number("--stop-before", options.stop_before, 1, 1'000'000,
                "Raise SIGTRAP before this launch, and make no later one");
}

std::vector<std::string> run_words(const RunOptions& options) {
  std::vector<std::string> words = launch_words(options.launch);
  words.insert(words.begin(), options.file.starts_with('-') ? "./" + options.file : options.file);
  for (const auto& name : options.prints)
    words.insert(words.end(), {"--print", name});
  for (const auto& save : options.saves)
    words.insert(words.end(), {"--save", save.name + "=" + save.value});
  if (options.repeat > 1)
    words.insert(words.end(), {"--repeat", std::to_string(options.repeat)});
  if (options.debug)
    words.emplace_back("--debug");
  if (!options.journal.empty())
    words.insert(words.end(), {"--journal", options.journal});
  if (options.quiet)
    words.emplace_back("--quiet");
  if (options.as_program)
    words.emplace_back("--as-program");
  if (options.only_groups)
    words.emplace_back("--only-groups");
  if (options.stop_before > 0)
    words.insert(words.end(), {"--stop-before", std::to_string(options.stop_before)});
  return words;
}

std::vector<std::string> runner_command(const RunOptions& options,
                                        const std::vector<std::string>& task) {
  std::vector<std::string> words = run_words(options);
  words.insert(words.begin(), runner_program());
  words.insert(words.end(), task.begin(), task.end());
  return words;
}

} // namespace cldbg
