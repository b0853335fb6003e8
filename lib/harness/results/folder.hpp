#pragma once

#include "lib/base/process/descriptor.hpp"
#include "lib/harness/results/compare.hpp"

#include <exception>

namespace cldbg {

struct EarlierRun;

// A result folder, a results.json, a .sum file, or a folder with one .sum file. Throws Error.
Run load_run(const std::filesystem::path& path);

// Whether load_run(PATH) reads the run in FOLDER, or one of its pairs.
bool is_run_in(const std::filesystem::path& path, const std::filesystem::path& folder);

// A job's log, or as much of it as can be read.
std::string read_log(const LogSlice& log);

// A folder of results, which one cldbg at a time may write. Other files in it are left alone.
class ResultFolder {
public:
  // Creates the folder if need be. Gives nothing if another cldbg is writing there.
  static std::optional<ResultFolder> try_claim(const std::filesystem::path& path);
  static ResultFolder claim(const std::filesystem::path& path);

  const std::filesystem::path& path() const { return path_; }
  // Where jobs run.
  std::filesystem::path work() const { return path_ / "cldbg.work"; }

  // Moves the files of an earlier run to cldbg.previous/, where they stay until save() has a run
  // that ended by itself and tested something. Returns its pairs and jobs, without results.
  Run clear() const;
  // The .sum files and results.json: cheap enough to write while a run goes on.
  void save_verdicts(const Run& run) const;
  // Every file, or none. The jobs' logs are copied, and RUN then points to the copies.
  void save(Run& run, const EarlierRun* earlier = nullptr) const;

private:
  ResultFolder(std::filesystem::path path, Descriptor lock)
      : path_(std::move(path)), lock_(std::move(lock)) {}

  std::filesystem::path path_;
  Descriptor lock_;
};

// For a command that could not start: if FOLDER holds a run, which would pass for this command's,
// a red one that tells of FAILURE takes its place.
void withdraw_results(const std::filesystem::path& folder, const std::exception& failure);

} // namespace cldbg
