// Any recording is refused, or answers every query and is written as the same recording again.
// It can be compared with the one before it, and never parts from itself.
#include "lib/base/support/error.hpp"
#include "lib/observe/recording/comparison.hpp"
#include "lib/observe/recording/file.hpp"
#include "testsuite/self/unit/recording_queries.hpp"

#include <cstdlib>
#include <utility>

using namespace cldbg::recording;

namespace {

bool parts_from(const Recording& a, const Recording& b) {
  try {
    const RecordingComparison comparison = compare_recordings(a, b, {});
    list_partings(a, comparison, 1, [](const std::string&) {});
    return !comparison.partings.empty();
  } catch (const cldbg::Error&) {
    return false;
  }
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view file(reinterpret_cast<const char*>(data), size);
  // The second has the right checksum, so that changes get past it.
  const std::size_t start = file.find('\n') + 1;
  for (const std::string& bytes : {std::string(file), seal(file.substr(start, size - start - 4))}) {
    Recording recording;
    try {
      recording = recording_from_bytes(bytes);
    } catch (const cldbg::Error&) {
      continue;
    }
    if (ask_everything(recording) !=
        ask_everything(recording_from_bytes(recording_to_bytes(recording))))
      std::abort();
    if (parts_from(recording, recording))
      std::abort();
    static Recording previous = recording;
    parts_from(std::exchange(previous, recording), recording);
  }
  return 0;
}
