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
  bool has_any(const Target& target) const { return first_in(target) != first_after(target); }

private:
  using Bytes = std::set<std::pair<Id, std::uint64_t>>;

  Bytes::const_iterator first_in(const Target& target) const {
    return bytes_.lower_bound({target.region, target.offset});
  }
  Bytes::const_iterator first_after(const Target& target) const {
    return bytes_.lower_bound({target.region, target.offset + target.size});
  }

  Bytes bytes_;
};

// The spoilt operands that one call of a function has evaluated, by their offsets in the text. An
// expression is spoilt if one lies in it.
class SpoiltOperands {
public:
  void add(std::uint32_t offset) { offsets_.insert(offset); }
  // The checks do not say where in its statement a read lies, so at first it spoils all of that.
  void add_unplaced() { ++unplaced_; }
  void place_last(std::uint32_t offset) {
    if (unplaced_ > 0)
      --unplaced_, add(offset);
  }
  // Earlier operands stay, as the statement may be part of an expression: "x + ({ ... })".
  void begin_statement(std::uint32_t offset) {
    offsets_.erase(offsets_.lower_bound(offset), offsets_.end());
    unplaced_ = 0;
  }
  bool has_any(Extent expression) const {
    return unplaced_ > 0 ||
           offsets_.lower_bound(expression.begin) != offsets_.lower_bound(expression.end);
  }

private:
  std::set<std::uint32_t> offsets_;
  std::size_t unplaced_ = 0;
};

} // namespace cldbg::recording
