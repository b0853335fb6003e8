// The runner's start-up, whatever it then does with the kernel.
#pragma once

#include "lib/opencl/dump/saved_program.hpp"
#include "lib/opencl/launch/run_options.hpp"
#include "runner/device/program.hpp"

#include <optional>
#include <string>

namespace cldbg {

// The journal, and the stage that a failure belongs to.
class StagedJournal : public JournalWriter {
public:
  using JournalWriter::JournalWriter;
  void enter(const std::string& stage, const std::string& kernel = "");
  const std::string& stage() const { return stage_; }

private:
  std::string stage_;
};

// The file that the options name, and the device that the environment chooses.
class Workload {
public:
  // Throws Error.
  Workload(const RunOptions& options, StagedJournal& journal);
  Workload(const Workload&) = delete; // Its programs refer to it.
  Workload& operator=(const Workload&) = delete;

  // A whole capture has a file for each launch, and none is read at first.
  void read(const std::string& path);

  // Builds the source, or loads the binary. Throws as build_program and load_program do.
  DeviceProgram make_program(const BuildSettings& settings, const BuildMode& mode) const;

  std::optional<SavedProgram> saved; // For a binary or a dump.
  KernelFile file;
  Device device;
};

} // namespace cldbg
