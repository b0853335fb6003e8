// The checks skip an invalid read, and give the kernel 0 for it. A value is spoilt if it was
// computed from such a 0, and a recording does not show it.
#pragma once

#include "lib/observe/recording/index.hpp"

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

} // namespace cldbg::recording
