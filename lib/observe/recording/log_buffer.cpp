#include "lib/observe/recording/log_buffer.hpp"

#include "lib/observe/recording/archive.hpp"
#include "lib/opencl/clc/scalar.hpp"

#include <algorithm>
#include <array>
#include <numeric>

namespace cldbg::recording {
namespace {

using Unit = std::uint64_t;

// The start of each work-item's part of the buffer follows it, in units.
struct GroupHeader {
  GroupRange groups;
  std::array<Unit, 3> origin = {0, 0, 0};
  std::array<Unit, 3> size = {1, 1, 1};
  Unit sought_offset = 0, sought_size = 0;
  PointerBits pointer_bits;
};

// The entries follow it, and then WorkItemLog::last_in_gap if the work-item has a gap.
struct PartHeader {
  Unit used, needed, capacity, entries_left_out, is_first, is_stopped, is_faulty;
  Unit gap_begin, gap_end, gap_at, entries_in_gap;
  Unit sought, sought_size;
  std::array<Unit, 2> found_at;
  Unit watched_count;
};

// As in lib/observe/instrument/other_groups.cl.
struct WatchedBuffer {
  Unit address, size, first_bit;
};

} // namespace

LogBuffer::LogBuffer(Sizes group_origin, Sizes group_size, std::vector<Words> capacities,
                     LogGap gap, Sizes watched)
    : origin_(std::move(group_origin)), size_(std::move(group_size)), watched_(std::move(watched)),
      capacities_(std::move(capacities)),
      gap_(gap), starts_{sizeof(GroupHeader) + (capacities_.size() + 1) * sizeof(Unit)} {
  for (std::size_t at = 0; at < capacities_.size(); ++at)
    starts_.push_back(starts_.back() + sizeof(PartHeader) +
                      ((std::size_t{capacities_[at]} + 1) / 2 + points_in_gap(at)) * sizeof(Unit));
}

std::size_t LogBuffer::bits_start() const {
  return starts_.back() + sizeof(PartHeader) + watched_.size() * sizeof(WatchedBuffer);
}

std::size_t LogBuffer::bytes() const {
  return bits_start() + (std::reduce(watched_.begin(), watched_.end()) / 64 + 1) * sizeof(Unit);
}

void LogBuffer::prepare(char* buffer, const SearchBuffer& sought) const {
  GroupHeader group = {
      .groups = sought.groups, .sought_offset = sought.offset, .sought_size = sought.size};
  std::ranges::copy(origin_, group.origin.begin());
  std::ranges::copy(size_, group.size.begin());
  store(buffer, group);
  for (std::size_t at = 0; at < starts_.size(); ++at)
    store(buffer + sizeof group + at * sizeof(Unit), Unit{starts_[at] / sizeof(Unit)});
  for (std::size_t at = 0; at < capacities_.size(); ++at) {
    const LogGap gap = at == gap_.work_item ? gap_ : LogGap();
    store(buffer + starts_[at], PartHeader{.capacity = capacities_[at],
                                           .is_first = at == 0,
                                           .gap_begin = gap.begin,
                                           .gap_end = gap.end});
    std::fill(buffer + starts_[at + 1] - gap.points * sizeof(Unit), buffer + starts_[at + 1], 0);
  }
  char* const others = buffer + starts_.back();
  store(others, PartHeader{.is_stopped = 1, .watched_count = watched_.size()});
  for (std::size_t at = 0, bit = 0; at < watched_.size(); bit += watched_[at++])
    store(others + sizeof(PartHeader) + at * sizeof(WatchedBuffer),
          WatchedBuffer{0, watched_[at], bit});
  std::fill(buffer + bits_start(), buffer + bytes(), 0);
}

GroupLog LogBuffer::read(std::string_view buffer) const {
  GroupLog group = {.pointer_bits = load<GroupHeader>(buffer.data()).pointer_bits};
  for (std::size_t at = 0; at < capacities_.size(); ++at) {
    const std::string_view part = buffer.substr(starts_[at]);
    const auto header = load<PartHeader>(part.data());
    if (header.capacity != capacities_[at] || header.used > header.capacity ||
        (header.entries_in_gap > 0 && points_in_gap(at) == 0))
      throw damaged_recording("the kernel wrote over its log");
    WorkItemLog& log = group.work_items.emplace_back(
        WorkItemLog{std::string(part.substr(sizeof header, header.used * sizeof(Words))),
                    header.needed, header.entries_left_out, header.is_stopped != 0, header.found_at,
                    header.gap_at * sizeof(Words), header.entries_in_gap});
    for (std::size_t left = points_in_gap(at); left > 0; --left)
      log.last_in_gap.push_back(load<Unit>(&buffer[starts_[at + 1] - left * sizeof(Unit)]));
  }
  const std::string_view bits = buffer.substr(bits_start());
  for (std::size_t bit = 0; const std::size_t size : watched_) {
    std::vector<bool>& changed = group.changed_by_others.emplace_back(size);
    for (std::size_t at = 0; at < size; ++at, ++bit)
      changed[at] = bits[bit / 8] >> bit % 8 & 1;
  }
  return group;
}

std::vector<Words> share_out(const std::vector<Words>& needs, std::size_t chosen, Words total) {
  std::vector<std::size_t> others(needs.size());
  std::iota(others.begin(), others.end(), 0);
  std::erase(others, chosen);
  std::ranges::stable_sort(others, {}, [&](std::size_t at) { return needs[at]; });

  std::vector<Words> shares(needs.size());
  shares[chosen] = std::min(needs[chosen], total);
  total -= shares[chosen];
  std::size_t waiting = others.size();
  for (const std::size_t at : others) {
    shares[at] = std::min<Words>(needs[at], total / waiting--);
    total -= shares[at];
  }
  return shares;
}

} // namespace cldbg::recording
