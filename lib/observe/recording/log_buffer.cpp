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
};

struct PartHeader {
  Unit used, needed, capacity, entries_left_out, is_first;
};

} // namespace

LogBuffer::LogBuffer(Sizes group_origin, Sizes group_size, std::vector<Words> capacities)
    : origin_(std::move(group_origin)), size_(std::move(group_size)),
      capacities_(std::move(capacities)), starts_{sizeof(GroupHeader) +
                                                  capacities_.size() * sizeof(Unit)} {
  for (const std::size_t capacity : capacities_)
    starts_.push_back(starts_.back() + sizeof(PartHeader) + (capacity + 1) / 2 * sizeof(Unit));
}

void LogBuffer::prepare(char* buffer, GroupRange groups) const {
  GroupHeader group = {groups};
  std::ranges::copy(origin_, group.origin.begin());
  std::ranges::copy(size_, group.size.begin());
  store(buffer, group);
  for (std::size_t at = 0; at < capacities_.size(); ++at) {
    store(buffer + sizeof group + at * sizeof(Unit), Unit{starts_[at] / sizeof(Unit)});
    store(buffer + starts_[at], PartHeader{.capacity = capacities_[at], .is_first = at == 0});
  }
}

std::vector<WorkItemLog> LogBuffer::read(std::string_view buffer) const {
  std::vector<WorkItemLog> logs;
  for (std::size_t at = 0; at < capacities_.size(); ++at) {
    const std::string_view part = buffer.substr(starts_[at]);
    const auto header = load<PartHeader>(part.data());
    if (header.capacity != capacities_[at] || header.used > header.capacity)
      throw damaged_recording("the kernel wrote over its log");
    logs.push_back({std::string(part.substr(sizeof header, header.used * sizeof(Words))),
                    header.needed, header.entries_left_out});
  }
  return logs;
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
