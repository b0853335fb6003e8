// The checks skip an invalid read, and give the kernel 0 for it. A value is spoilt if it was
// computed from such a 0, and a recording does not show it.
#pragma once

#include "lib/observe/recording/log_plan.hpp"

#include <map>
#include <set>
#include <utility>

namespace cldbg::recording {

// Bytes of a region; if that is none, OFFSET is an address.
struct Target {
  Id region;
  std::uint64_t offset;
  std::size_t size;
};

class SpoiltBytes {
public:
  explicit SpoiltBytes(bool with_others = false) : has_other_groups_changes(with_others) {}

  bool has_other_groups_changes;

  void set(const Target& target, bool is_spoilt) {
    for (std::size_t at = 0; is_spoilt && at < target.size; ++at)
      bytes_.emplace(target.region, target.offset + at);
    if (!is_spoilt)
      bytes_.erase(first_in(target), first_after(target));
  }
  void spoil_all() { is_all_spoilt_ = true; }
  bool has_any() const { return is_all_spoilt_ || !bytes_.empty(); }
  bool has_any(const Target& target) const {
    return is_all_spoilt_ || first_in(target) != first_after(target);
  }

private:
  using Bytes = std::set<std::pair<Id, std::uint64_t>>;

  Bytes::const_iterator first_in(const Target& target) const {
    return bytes_.lower_bound({target.region, target.offset});
  }
  Bytes::const_iterator first_after(const Target& target) const {
    return bytes_.lower_bound({target.region, target.offset + target.size});
  }

  Bytes bytes_;
  bool is_all_spoilt_ = false;
};

// The spoilt operands that one call of a function has evaluated, by their offsets in the text. An
// expression is spoilt if one lies in it.
class SpoiltOperands {
public:
  void add(std::uint32_t offset) { offsets_.insert(offset); }
  // The checks report an invalid read before the log says where it lies. Until then, it spoils all.
  void add_unplaced() { has_unplaced_ = true; }
  void place(std::uint32_t offset) {
    if (std::exchange(has_unplaced_, false))
      add(offset);
  }
  void spoil_statement() { is_all_spoilt_ = true; }
  // Earlier operands stay, as the statement may be part of an expression: "x + ({ ... })".
  void begin_statement(std::uint32_t offset) {
    offsets_.erase(offsets_.lower_bound(offset), offsets_.end());
    if (has_unplaced_ || is_all_spoilt_)
      add(offset - 1);
    has_unplaced_ = is_all_spoilt_ = false;
  }
  bool has_any(Extent expression) const {
    return has_unplaced_ || is_all_spoilt_ ||
           offsets_.lower_bound(expression.begin) != offsets_.lower_bound(expression.end);
  }

private:
  std::set<std::uint32_t> offsets_;
  bool has_unplaced_ = false, is_all_spoilt_ = false;
};

// For a collective's point, the first of its visits at which some work-item's operand is spoilt.
using SpoiltCollectives = std::map<Id, std::size_t>;

// Follows one work-item through its log. Each target is within its region's bounds.
class SpoiltValues {
public:
  // The group's work-items share SHARED and COLLECTIVES.
  SpoiltValues(const Program& program, const std::vector<Point>& points, SpoiltBytes& shared,
               SpoiltCollectives& collectives)
      : program_(program), points_(points), shared_(shared), collectives_(collectives) {}

  // CALL is the point of the call, or none.
  void enter(Id call) { calls_.push_back({call}); }
  void leave(const Point& point);
  void reach(const Point& point);
  // BEFORE is the point of the entry before it.
  void note_invalid_read(const Point& before);
  void note_read(const Point& point, const std::vector<Target>& targets);
  void note_collective(Id point);
  void spoil_result(const Point& point) { calls_.back().operands.add(point.operands[0].begin); }
  void note_write(const Point& point, const Target& target) {
    bytes_of(target).set(target, has_operand(point));
  }
  // LAST is as in WorkItemLog::last_in_gap. The work-item is then in so many FRAMES.
  void cross_gap(const std::vector<std::uint64_t>& last, const std::vector<Event>& events,
                 std::size_t frames);

  // Whether the value that the point logs is computed from a spoilt one.
  bool has_operand(const Point& point) const;

private:
  struct Call {
    Id point = none;
    SpoiltOperands operands;
  };

  SpoiltBytes& bytes_of(const Target& target) {
    return program_.regions[target.region].is_private() ? private_ : shared_;
  }
  bool may_come_from_others(const Point& point, const Target& target) const;
  bool may_copy_any(const Point& copy) const;

  const Program& program_;
  const std::vector<Point>& points_;
  SpoiltBytes& shared_;
  SpoiltCollectives& collectives_;
  SpoiltBytes private_;
  std::vector<Call> calls_;
  std::map<Id, std::size_t> visits_; // To each collective.
};

} // namespace cldbg::recording
