#include "lib/recording/request.hpp"

#include "lib/dump/saved_program.hpp"
#include "lib/launch/numbers.hpp"
#include "lib/launch/run_options.hpp"
#include "lib/options/parser.hpp"
#include "lib/support/error.hpp"
#include "lib/support/layout.hpp"

namespace cldbg::recording {

void add_settings_options(OptionParser& parser, Settings& settings) {
  parser.option(
      "--work-item", "X[,Y[,Z]]",
      [&](const std::string& text) { settings.work_item = parse_sizes(text, 0, "--work-item"); },
      "The global id of a work-item, whose whole group is recorded (the first)");
  parser.number("--launch", settings.launch_number, 1, 1'000'000,
                "Which of the file's launches to record (the last)");
  parser.option(
      "--max-size", "BYTES",
      [&](const std::string& text) {
        settings.size_limit = parse_count(text, 1, "--max-size");
        if (settings.size_limit > largest_size_limit)
          throw Error("--max-size: a recording can have at most 2Gi bytes");
      },
      "The limit for the events and the buffers' first contents (256Mi)");
}

Process recording_process(const Request& request, const Environment& environment) {
  const Settings& settings = request.settings;
  Process runner{.words = {tools_folder() / "cldbg-runner", "--record",
                           std::filesystem::absolute(settings.output), "--max-size",
                           std::to_string(settings.size_limit)},
                 .environment = environment};
  if (!settings.work_item.empty())
    runner.words.insert(runner.words.end(), {"--work-item", format_sizes(settings.work_item)});
  if (settings.launch_number > 0)
    runner.words.insert(runner.words.end(), {"--launch", std::to_string(settings.launch_number)});
  for (std::string& word : run_words({.file = kernel_file_in(request.file),
                           .launch = request.launch,
                           .debug = request.debug}))
    runner.words.push_back(std::move(word));
  return runner;
}

} // namespace cldbg::recording
