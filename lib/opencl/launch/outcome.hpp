// What the general runner finds, and the journal through which it tells "cldbg run".
#pragma once

#include "lib/opencl/launch/compare.hpp"
#include "lib/opencl/launch/extremes.hpp"

#include <filesystem>

namespace cldbg {

// Why a launch, or the whole run, did not pass.
struct Failure {
  std::string stage; // platform, build, launch or result.
  std::string cause; // One line.
  std::string details;
  int status = 0;
};

// How a cause begins if a launch that was asked for is one that this device must skip.
inline constexpr std::string_view skipped_cause = "it is skipped: ";

// A runtime that cannot write its kernel cache says only that a build failed, or aborts. If FAILURE
// is of that sort and the cache takes no more data, this puts the true cause in its place.
void blame_full_cache(Failure& failure);

// Writes the details, then "cldbg: stage STAGE: CAUSE", to standard error.
void print_failure(const Failure& failure);

// The result of one --expect.
struct Check {
  std::string name;
  ValueComparison comparison;
};

// The contents of a buffer that --print names.
struct Printed {
  std::string name;
  ElementType type;
  std::string bytes;
};

// A buffer or image that a launch of a whole capture may write.
struct Written {
  std::string name;
  BufferSpan span;
  bool is_rounded = false; // It differs from the captured one in ways that do not count.
};

// What became of one launch.
struct Outcome {
  std::string kernel;
  std::string title;
  std::size_t line = 0;
  Sizes global, local, offset;
  std::vector<double> milliseconds; // Of each repetition.
  std::vector<Check> checks;
  std::vector<Printed> printed;
  std::vector<std::string> notes; // Faults that do not count.
  std::string skipped;            // The reason, if it did not run.
  std::optional<Failure> failure;
  std::uint64_t number = 0; // Only in a whole capture, like the next.
  std::vector<Written> written;
};

struct DeviceName {
  std::string platform, device, runtime, version;
  bool operator==(const DeviceName&) const = default;
};

// "DEVICE (pocl 3.1)".
std::string describe_device(const DeviceName& name);

// Each entry reaches the file at once, so that it tells how far a runner got that then crashed.
class JournalWriter {
public:
  // With an empty path, nothing is written.
  explicit JournalWriter(std::filesystem::path file) : file_(std::move(file)) {}
  void enter(const std::string& stage, const std::string& kernel = "") const;
  void add(const DeviceName& device) const;
  void add(const Outcome& outcome) const;
  // For a handler of SIGSEGV, in which it is safe to call.
  void note_handled_fault() const;
  void finish(const std::optional<Failure>& failure) const;

private:
  void write(const std::string& line) const;
  std::filesystem::path file_;
};

// What a runner has written, up to its end or its crash.
struct Journal {
  std::string stage = "platform"; // The last one entered.
  std::string kernel;
  bool finished = false;
  bool handled_fault = false; // Whether the runner's handler of SIGSEGV could run.
  std::optional<Failure> failure;
  std::string device_json = "null";
  std::vector<std::string> launches_json;
};

Journal read_journal(const std::filesystem::path& file);

// The cause of a runner's end by SIGNAL, if its stack overflowed in a kernel; or else nothing.
std::string stack_overflow_in(const Journal& journal, int signal);

// For each launch that the runner came to. A size is empty where the runtime was left to choose.
std::vector<Sizes> group_sizes_in(const Journal& journal);

struct WrongElement {
  std::size_t launch; // Counted from 1.
  std::string name;   // "out[3].x"
};
// The first element that failed an expectation.
std::optional<WrongElement> first_wrong_element(const Journal& journal);

// The output of "cldbg run --json".
std::string run_report_json(const std::string& file, const Journal& journal,
                            const std::string& kernel_output);

} // namespace cldbg
