// What "cldbg capture" tells its layer, and what the layer tells it.
#pragma once

#include "lib/base/support/files.hpp"
#include "lib/observe/recording/search.hpp"

#include <cstdint>
#include <vector>

namespace cldbg {

constexpr const char* tally_file = "tally";

struct CaptureSettings {
  fs::path folder;
  std::vector<std::string> kernels; // Empty for all.
  // Of each kernel's launches in a process, SKIP are passed over and then COUNT are saved.
  std::uint64_t skip = 0;
  std::uint64_t count = UINT64_MAX;
  std::uint64_t max_bytes = std::uint64_t{1} << 30;
  std::uint64_t launch = 0; // The number of the only launch that is wanted, or else 0.

  // A search leaves one launch of each process, without its output, and does not log it.
  // A check leaves a folder for each process in the place of the launches, with its tally_file.
  enum class Task { save, search, check };
  Task task = Task::save;
  recording::Search search; // One by id matches every launch, and so leaves the last.
  // "PLACE if CONDITION", in the place of the search's condition. No place means each kernel's
  // start.
  std::vector<std::string> stops;
  // For a check, and for the search for a fault.
  std::vector<std::string> allowed;
  double patience = 0; // The seconds after which a loop counts as endless.

  // The value of the variable that reaches every process of the program.
  static constexpr const char* variable = "CLDBG_CAPTURE";
  std::string encode() const;
  static CaptureSettings decode(std::string_view text);
};

// FOLDER/capture.log: lines of tab-separated fields, to which several processes may add.
class CaptureLog {
public:
  struct Entry {
    std::string kind; // docs/capture.md lists those that a capture has.
    std::string subject;
    std::string detail;
    auto operator<=>(const Entry&) const = default;
  };

  explicit CaptureLog(const fs::path& folder) : file_(folder / "capture.log") {}

  void create() const;
  void add(const Entry& entry) const;
  // Without the launches that the runtime refused. Throws Error for a log of a later version.
  std::vector<Entry> entries() const;

  // Counts BYTES against the limit for all processes, unless they would exceed it.
  bool reserve(std::uint64_t bytes, std::uint64_t limit) const;

private:
  fs::path file_;
};

} // namespace cldbg
