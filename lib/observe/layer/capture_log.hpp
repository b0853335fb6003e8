// What "cldbg capture" tells its layer, and what the layer tells it.
#pragma once

#include "lib/base/support/files.hpp"

#include <cstdint>
#include <vector>

namespace cldbg {

// A captured launch has this line in its kernel file.
constexpr const char* capture_remark = "// Recorded by cldbg capture.\n";

struct CaptureSettings {
  fs::path folder;
  std::vector<std::string> kernels; // Empty for all.
  // Of each kernel's launches in a process, SKIP are passed over and then COUNT are saved.
  std::uint64_t skip = 0;
  std::uint64_t count = UINT64_MAX;
  std::uint64_t max_bytes = std::uint64_t{1} << 30;

  // The value of the variable that reaches every process of the program.
  static constexpr const char* variable = "CLDBG_CAPTURE";
  std::string encode() const;
  static CaptureSettings decode(std::string_view text);
};

// FOLDER/capture.log: lines of tab-separated fields, to which several processes may add.
class CaptureLog {
public:
  struct Entry {
    // "loaded", "program", "launch" or "missed". A "failed" follows each "missed" that is due to
    // cldbg, and not to the user's limit or to the program.
    std::string kind;
    std::string subject;
    std::string detail; // For "missed" the cause, and otherwise the bytes that were saved.
  };

  explicit CaptureLog(const fs::path& folder) : file_(folder / "capture.log") {}

  void create() const;
  void add(const Entry& entry) const;
  std::vector<Entry> entries() const;

  // Counts BYTES against the limit for all processes, unless they would exceed it.
  bool reserve(std::uint64_t bytes, std::uint64_t limit) const;

private:
  fs::path file_;
};

} // namespace cldbg
