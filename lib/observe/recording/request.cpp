#include "lib/observe/recording/request.hpp"

#include "lib/base/options/parser.hpp"
#include "lib/base/support/error.hpp"
#include "lib/base/support/excerpt.hpp"
#include "lib/base/support/text.hpp"
#include "lib/opencl/dump/saved_program.hpp"
#include "lib/opencl/launch/numbers.hpp"

#include <cassert>
#include <fmt/core.h>

namespace cldbg::recording {

namespace {

void require_no_choice(const Settings& settings, bool may_have_work_item) {
  if (settings.search.kind != Search::Kind::by_id ||
      (!may_have_work_item && !settings.work_item.empty()))
    throw Error("give only one of --work-item, --first, --if and --wrote");
}

std::vector<std::string> search_words(const Search& search) {
  switch (search.kind) {
  // clang-format off
  case Search::Kind::nan: return {"--first", "nan"};
  case Search::Kind::infinity: return {"--first", "inf"};
  case Search::Kind::fault: return {"--first", "fault"};
  case Search::Kind::condition: return {"--if", search.text};
  case Search::Kind::write: return {"--wrote", search.text};
  default: return {};
    // clang-format on
  }
}

std::string record_command_line(const RunOptions& run, const std::vector<std::string>& device,
                                const std::vector<std::string>& task) {
  Launch launch = run.launch;
  launch.expectations.clear();
  launch.tolerance = {};
  std::vector<std::string> words = {"cldbg", "record"};
  for (const auto& more :
       {run_words({.file = run.file, .launch = launch, .debug = run.debug}), device, task})
    words.insert(words.end(), more.begin(), more.end());
  words.emplace_back("--print");
  return shell_join(words);
}

} // namespace

void add_settings_options(OptionParser& parser, Settings& settings) {
  parser.option(
      "--work-item", "X[,Y[,Z]]",
      [&](const std::string& text) {
        require_no_choice(settings, true);
        settings.work_item = parse_sizes(text, 0, "--work-item");
      },
      "The global id of a work-item, whose whole group is recorded (the first)");
  const auto seek = [&settings](Search::Kind kind, const std::string& text) {
    require_no_choice(settings, false);
    settings.search.kind = kind;
    settings.search.text = text;
  };
  parser.option(
      "--first", "nan|inf|fault",
      [seek](const std::string& word) {
        if (word == "fault")
          return seek(Search::Kind::fault, "");
        if (word != "nan" && word != "inf")
          throw Error("--first takes nan, inf or fault, not '" + excerpt(word) + "'");
        seek(word == "nan" ? Search::Kind::nan : Search::Kind::infinity, "");
      },
      "Record the lowest work-item that makes such a value, or that has\n"
      "an invalid access, an endless loop or a divergent barrier");
  parser.option(
      "--if", "EXPR", [seek](const std::string& text) { seek(Search::Kind::condition, text); },
      "Record the lowest work-item in which this OpenCL C expression becomes true");
  parser.option(
      "--wrote", "'NAME[I]'", [seek](const std::string& text) { seek(Search::Kind::write, text); },
      "Record the work-item that writes this element of a buffer or an image");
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
  std::vector<std::string> task = search_words(settings.search);
  task.insert(task.end(), {"--record", std::filesystem::absolute(settings.output), "--max-size",
                           std::to_string(settings.size_limit)});
  if (!settings.work_item.empty())
    task.insert(task.end(), {"--work-item", format_sizes(settings.work_item)});
  for (const auto& [offset, condition] : settings.search.breakpoints)
    task.insert(task.end(), {"--breakpoint", std::to_string(offset) + ":" + condition});
  if (settings.launch_number > 0)
    task.insert(task.end(), {"--launch", std::to_string(settings.launch_number)});
  if (request.patience > Seconds(0))
    task.insert(task.end(), {"--patience", fmt::format("{}", request.patience.count())});
  const RunOptions run = {.file = kernel_file_in(request.file),
                          .launch = request.launch,
                          .debug = request.debug,
                          .journal = request.journal};
  return {.words = runner_command(run, task), .environment = environment};
}

std::string command_for_wrong_element(const RunOptions& run, const std::vector<std::string>& device,
                                      const Journal& journal) {
  const auto wrong = first_wrong_element(journal);
  assert(wrong);
  std::vector<std::string> task = {"--wrote", wrong->name};
  if (journal.launches_json.size() > 1)
    task.insert(task.begin(), {"--launch", std::to_string(wrong->launch)});
  return record_command_line(run, device, task);
}

std::string command_for_fault(const RunOptions& run, const std::vector<std::string>& device,
                              Seconds timeout) {
  std::vector<std::string> task = {"--first", "fault"};
  if (timeout > Seconds(0))
    task.insert(task.end(), {"--timeout", fmt::format("{}", timeout.count())});
  return record_command_line(run, device, task);
}

} // namespace cldbg::recording
