#include "lib/opencl/launch/run_options.hpp"

#include "lib/base/options/parser.hpp"
#include "lib/base/support/error.hpp"

#include <filesystem>

namespace cldbg {

void add_run_options(OptionParser& parser, RunOptions& options) {
  parser.option("KERNEL", "FILE", options.file,
                "The kernel's file, a program binary, a dump or a captured launch");
  add_launch_options(parser, options.launch);
  parser.option("--print", "NAME", options.prints, "Print a buffer or image afterwards");
  const auto add_save = [&options](const std::string& word) {
    const Assignment save = parse_assignment(word, "--save");
    if (save.value.empty() || std::filesystem::is_directory(save.value) ||
        !is_directory(std::filesystem::absolute(save.value).parent_path()))
      throw Error("--save: '" + save.value + "' does not name a file in an existing folder");
    options.saves.push_back(save);
  };
  parser.option("--save", "NAME=FILE", add_save,
                "Save a buffer or image afterwards, as .npy, .bin or text");
  parser.number("--repeat", options.repeat, 1, 1'000'000,
                "Time each launch this often, from the same inputs");
  parser.flag("--debug", options.debug,
              "Run as under a debugger: unoptimised, one work-item at a time");
}

std::vector<std::string> run_words(const RunOptions& options) {
  std::vector<std::string> words = launch_words(options.launch);
  for (const auto& name : options.prints)
    words.insert(words.end(), {"--print", name});
  for (const auto& save : options.saves)
    words.insert(words.end(), {"--save", save.name + "=" + save.value});
  words.insert(words.end(), {"--repeat", std::to_string(options.repeat)});
  if (options.debug)
    words.emplace_back("--debug");
  words.push_back(options.file.starts_with('-') ? "./" + options.file : options.file);
  return words;
}

} // namespace cldbg
