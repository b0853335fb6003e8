#include "lib/harness/driver/board.hpp"

#include "lib/base/process/interrupt.hpp"
#include "lib/base/support/error.hpp"
#include "lib/base/support/files.hpp"
#include "lib/base/support/layout.hpp"
#include "lib/base/support/records.hpp"
#include "lib/base/support/text.hpp"

#include <fmt/core.h>

namespace cldbg {

Board find_board(const std::string& wanted) {
  Board board{wanted};
  for (fs::path file; const fs::path& part : fs::path(wanted)) {
    file /= part;
    if (part.extension() != ".exp" || fs::is_directory(file))
      continue;
    if (!fs::exists(file))
      throw Error(fmt::format("--board: there is no file {}", file.string()));
    board = {part.stem().string() + wanted.substr(wanted.rfind(part) + part.string().size()),
             fs::absolute(file).parent_path()};
    break;
  }
  // runtest would read these as Tcl, or as a list of boards for several runs in one job.
  if (board.name.empty() || board.name.front() == '/' ||
      board.name.find_first_of(" \t\n{}()[]$;\"\\") != std::string::npos)
    throw Error(fmt::format("--board: '{}' is not the name of one board; repeat the option for "
                            "each, and give a file with its .exp",
                            board.name));
  return board;
}

Board try_board(const JobSettings& settings) {
  const TemporaryFolder folder;
  const Test trial{data_folder() / "lib/harness/dejagnu/describe-board.exp", "board"};
  const ProcessResult process = run_process(prepare_job(trial, settings, folder.path()));
  throw_if_interrupted();
  const JobOutcome outcome = collect_job(trial, folder.path(), process);
  for (const Result& result : outcome.job.results)
    if (result.verdict != Verdict::pass)
      throw Error(std::string(result.detail("stage") == "board"
                                  ? result.detail("cause")
                                  : fmt::format("the board {}: {} {}", settings.board.name,
                                                result.name, result.detail("output"))));
  Board board = settings.board;
  board.programs.clear();
  const std::string description = read_text(folder.path() / "board");
  for (const std::string_view line : split(description, '\n'))
    if (const auto fields = parse_record(line); fields.at(0) == "program")
      board.programs.push_back(fields.at(1));
    else
      board.runner = fields.at(1);
  return board;
}

bool chooses_runtime(const Board& board) {
  return board.runner.find("OCL_ICD_VENDORS=") != std::string::npos;
}

Process runner_on(const Board& board, Process runner) {
  // The path of this machine's runner becomes the shell's $0.
  if (!board.runner.empty())
    runner.words.insert(runner.words.begin(), {"sh", "-c", "exec " + board.runner + R"( "$@")"});
  return runner;
}

} // namespace cldbg
