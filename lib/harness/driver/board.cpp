#include "lib/harness/driver/board.hpp"

#include "lib/base/process/interrupt.hpp"
#include "lib/base/support/error.hpp"
#include "lib/base/support/files.hpp"
#include "lib/base/support/layout.hpp"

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

std::vector<std::string> try_board(const JobSettings& settings) {
  const TemporaryFolder folder;
  const Test trial{data_folder() / "lib/harness/dejagnu/describe-board.exp", "board"};
  const ProcessResult process = run_process(prepare_job(trial, settings, folder.path()));
  throw_if_interrupted();
  const JobOutcome outcome = collect_job(trial, folder.path(), process);
  std::vector<std::string> programs;
  for (const Result& result : outcome.job.results) {
    if (result.verdict != Verdict::pass)
      throw Error(std::string(result.detail("stage") == "board"
                                  ? result.detail("cause")
                                  : fmt::format("the board {}: {} {}", settings.board.name,
                                                result.name, result.detail("output"))));
    for (const auto& [key, text] : result.details)
      if (key == "program")
        programs.push_back(text);
  }
  return programs;
}

} // namespace cldbg
