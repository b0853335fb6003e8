// The buffer that the instrumented kernel logs to; lib/observe/instrument/recorder.cl is its other
// side. Each work-item of the group has a part of its own, so logging needs no atomics and no
// barrier.
#pragma once

#include "lib/observe/recording/recording.hpp"

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace cldbg::recording {

// Sizes in the log count 32-bit words.
using Words = std::uint32_t;

// The groups that run, by their numbers; x counts fastest. The others return at once, if the
// kernel was built with the macro __cldbg_some_groups.
struct GroupRange {
  std::uint64_t first = 0, end = UINT64_MAX;
};

// The buffer of lib/observe/instrument/unlogged.cl.
struct SearchBuffer {
  struct Tally {
    std::uint32_t lowest = UINT32_MAX; // Counted through the launch; x counts fastest.
    std::uint32_t work_items = 0;
  };

  GroupRange groups;
  std::uint64_t offset = 0, size = 0; // Of the element whose writer is sought.
  Tally matches, constant_matches;
};

// The entries that one work-item leaves out of the middle of its log: those that end after BEGIN
// words of all its entries, and no later than END.
struct LogGap {
  std::size_t work_item = 0;
  std::uint64_t begin = 0, end = 0;
  std::size_t points = 0; // Of the plan.
};

struct WorkItemLog {
  std::string entries;
  std::uint64_t needed = 0; // The words for all of its entries.
  std::uint64_t entries_left_out = 0;
  bool is_stopped = false; // By the checks.
  // The words that it had needed when a search's check held, and when one for a constant did.
  std::array<std::uint64_t, 2> found_at = {};

  std::size_t gap_at = 0; // In the bytes of ENTRIES.
  std::uint64_t entries_in_gap = 0;
  // For each point, 0 if the gap has no entry of it, and else 1 more than the last one's WHERE.
  std::vector<std::uint64_t> last_in_gap;
};

struct GroupLog {
  std::vector<WorkItemLog> work_items;
  PointerBits pointer_bits;
  // For each parameter that LogBuffer watches, the bytes that other groups have written.
  std::vector<std::vector<bool>> changed_by_others;
};

class LogBuffer {
public:
  // CAPACITIES has one for each work-item. WATCHED is for a kernel that was built with the macro
  // __cldbg_all_groups: the size of each parameter's buffer, or 0.
  LogBuffer(Sizes group_origin, Sizes group_size, std::vector<Words> capacities, LogGap gap,
            Sizes watched);

  std::size_t bytes() const;
  // Writes only what the kernel reads. SOUGHT has the groups, and the element of a search.
  void prepare(char* buffer, const SearchBuffer& sought) const;
  GroupLog read(std::string_view buffer) const;

private:
  std::size_t points_in_gap(std::size_t work_item) const {
    return work_item == gap_.work_item ? gap_.points : 0;
  }

  std::size_t bits_start() const;

  Sizes origin_, size_, watched_;
  std::vector<Words> capacities_;
  LogGap gap_;
  std::vector<std::size_t> starts_; // In bytes. The last part is that of the other groups.
};

// Divides TOTAL among work-items. The CHOSEN one is served first; of the others, those that need
// little get all of it, and the rest get equal shares.
std::vector<Words> share_out(const std::vector<Words>& needs, std::size_t chosen, Words total);

} // namespace cldbg::recording
