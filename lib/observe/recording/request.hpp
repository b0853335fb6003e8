// How to have a recording made. The OpenCL calls happen in cldbg-runner.
#pragma once

#include "lib/base/process/process.hpp"
#include "lib/observe/recording/search.hpp"
#include "lib/opencl/launch/outcome.hpp"
#include "lib/opencl/launch/run_options.hpp"

namespace cldbg::recording {

constexpr std::uint64_t default_size_limit = std::uint64_t{256} << 20;
constexpr std::uint64_t largest_size_limit = std::uint64_t{2} << 30;

// What "cldbg record" and cldbg-runner both take, besides a kernel and its launch.
struct Settings {
  std::string output;
  Sizes work_item; // A global id. Empty for the launch's first.
  // Which of the file's launches, counted from 1; 0 for the last. The earlier ones run before it.
  unsigned long long launch_number = 0;
  std::uint64_t size_limit = default_size_limit;
  Search search; // In place of the work-item.
};

// All but the output.
void add_settings_options(OptionParser& parser, Settings& settings);

struct Request {
  std::string file;   // A kernel file, or a captured launch's folder.
  Launch launch;      // Laid over the file's launches.
  bool debug = false; // Build and run as under a debugger.
  Settings settings;
  std::string journal;
  // How long the launch may take before its loops count as endless; 0 for as long as in a check.
  Seconds patience{0};
};

// The process that writes the recording, on the device that ENVIRONMENT chooses. Its status is that
// of a command, and its standard error gives the cause of a failure. Its standard output has only
// what the kernel prints.
Process recording_process(const Request& request, const Environment& environment);

// The "cldbg record" command that shows how the first wrong element of a run was written. The
// run has one. DEVICE has the options that chose the device.
std::string command_for_wrong_element(const RunOptions& run, const std::vector<std::string>& device,
                                      const Journal& journal);
// The one that finds why a run has crashed, or has not ended within TIMEOUT.
std::string command_for_fault(const RunOptions& run, const std::vector<std::string>& device,
                              Seconds timeout);

} // namespace cldbg::recording
