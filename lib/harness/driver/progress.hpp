#pragma once

#include "lib/harness/results/run.hpp"

#include <chrono>

namespace cldbg {

// Shows a run on standard output: one changing line on a terminal, and a line for each job
// elsewhere. What fails is shown in both, as soon as its job ends.
class Progress {
public:
  Progress(std::size_t jobs, bool verbose, bool is_silent);
  ~Progress();

  void started(const std::string& title);
  // KEPT is the folder that the job leaves behind, if any.
  void finished(const std::string& title, const Job& job, const std::filesystem::path& kept);
  void redraw() const;

private:
  void print(const std::string& text) const;

  std::size_t jobs_;
  bool verbose_;
  bool is_silent_;
  bool on_terminal_;
  std::size_t finished_ = 0;
  Counts counts_;
  std::vector<std::string> running_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

} // namespace cldbg
