#include "lib/observe/recording/value_difference.hpp"

#include "lib/observe/recording/layout.hpp"
#include "lib/observe/recording/value_text.hpp"
#include "lib/opencl/clc/finite_distance.hpp"
#include "lib/opencl/launch/part_name.hpp"

#include <algorithm>

namespace cldbg::recording {
namespace {

// A typedef may stand for another type on another runtime.
bool have_same_layout(const SourceType& a, const SourceType& b) {
  return a.kind == b.kind && a.size == b.size && a.count == b.count &&
         a.member_offset == b.member_offset &&
         (a.kind != SourceType::Kind::scalar || a.name == b.name) &&
         std::ranges::equal(a.parts, b.parts, have_same_layout);
}

class DifferenceFinder {
public:
  using Found = std::optional<ValueDifference>;

  DifferenceFinder(const Playback& a, const Playback& b, const Correspondence& pairs,
                   const Tolerance& tolerance)
      : a_(a), b_(b), pairs_(pairs), tolerance_(tolerance), in_a_(data_of(a.history(), a.event())),
        in_b_(data_of(b.history(), b.event())) {}

  Found find() const {
    const Event &one = a_.event(), &other = b_.event();
    const SourceType& type = a_.recording().program.types[one.type];
    if (one.size != other.size || !have_same_layout(type, b_.recording().program.types[other.type]))
      return ValueDifference{.kind = Parting::Kind::exact,
                             .in_a = typed_text(a_, in_a_),
                             .in_b = typed_text(b_, in_b_)};
    return gravest(
        one.changed_size() / type.size, [&](std::size_t at) { return find(type, at * type.size); },
        [](ValueDifference& found, std::size_t at) { found.index = at; });
  }

private:
  static std::string typed_text(const Playback& playback, const Value& value) {
    const Event& event = playback.event();
    return "(" + playback.recording().program.types[event.type].name + ")" +
           format_value(playback, event.type, value.part(0, event.changed_size()));
  }

  static Found gravest(std::size_t count, const auto& find_in, const auto& locate) {
    Found worst;
    for (std::size_t at = 0; at < count; ++at)
      if (Found found = find_in(at); found && (!worst || found->kind > worst->kind)) {
        locate(*found, at);
        worst = std::move(found);
      }
    return worst;
  }

  Found find(const SourceType& type, std::size_t offset) const {
    if (type.size == 0)
      return std::nullopt;
    if (type.kind == SourceType::Kind::scalar || type.kind == SourceType::Kind::pointer) {
      if (in_a_.state_of(offset, type.size) != ByteState::defined ||
          in_b_.state_of(offset, type.size) != ByteState::defined)
        return std::nullopt;
      const auto scalar = scalar_of(type);
      return scalar ? find_in_scalar(*scalar, offset) : find_in_pointer(type, offset);
    }
    if (type.kind == SourceType::Kind::union_type)
      return find_in_union(type, offset);
    const auto find_in_part = [&](std::size_t at) {
      return has_elements(type) ? find(type.parts[0], offset + at * type.parts[0].size)
                                : find(type.parts[at], offset + type.parts[at].member_offset);
    };
    if (has_elements(type) && type.parts[0].size == 0)
      return std::nullopt;
    return gravest(has_elements(type) ? type.count : type.parts.size(), find_in_part,
                   [&](ValueDifference& found, std::size_t at) {
                     found.path.insert(0, format_part(type, at));
                   });
  }

  std::size_t count_written_bytes(const SourceType& type, std::size_t offset) const {
    const std::vector<bool> is_value = value_bytes(type, UnionMembers::all);
    std::size_t count = 0;
    for (std::size_t at = 0; at < is_value.size(); ++at)
      count += is_value[at] && in_a_.states[offset + at] == ByteState::defined &&
               in_b_.states[offset + at] == ByteState::defined;
    return count;
  }

  // Which member it holds is not known. Of those that have most of the written bytes, and the
  // fewest others, the one that differs least counts.
  Found find_in_union(const SourceType& type, std::size_t offset) const {
    std::vector<std::pair<std::size_t, std::size_t>> fits;
    for (const SourceType& member : type.parts)
      fits.emplace_back(count_written_bytes(member, offset), type.size - member.size);
    Found mildest;
    for (std::size_t at = 0; at < type.parts.size(); ++at) {
      if (fits[at] < std::ranges::max(fits))
        continue;
      Found found = find(type.parts[at], offset);
      if (!found)
        return std::nullopt;
      found->path.insert(0, format_part(type, at));
      if (!mildest || found->kind < mildest->kind)
        mildest = std::move(found);
    }
    return mildest;
  }

  Found find_in_scalar(Scalar scalar, std::size_t offset) const {
    const char *one = &in_a_.bytes[offset], *other = &in_b_.bytes[offset];
    if (scalars_match(scalar, one, other, tolerance_))
      return std::nullopt;
    ValueDifference found = {.kind = Parting::Kind::exact,
                             .in_a = format_scalar(scalar, one),
                             .in_b = format_scalar(scalar, other)};
    if (is_floating(scalar)) {
      found.ulp = finite_distance(scalar, one, other);
      found.kind = found.ulp && *found.ulp <= last_bits_ulp ? Parting::Kind::last_bits
                                                            : Parting::Kind::float_value;
    }
    return found;
  }

  // Also for a pointer that has left its buffer, and perhaps lies in another.
  bool are_equally_far_from_a_region(std::uint64_t one, std::uint64_t other) const {
    const auto &in_a = a_.recording().program.regions, &in_b = b_.recording().program.regions;
    for (Id id = 0; id < in_a.size(); ++id)
      if (const Id paired = pairs_.region(id); paired != none) {
        const auto start_a = in_a[id].address, start_b = in_b[paired].address;
        if (start_a && start_b && one - *start_a == other - *start_b)
          return true;
      }
    return false;
  }

  bool lead_to_one_place(const Pointer& one, const Pointer& other) const {
    const auto is_at_end = [](const Playback& playback, const Pointer& pointer) {
      return pointer.offset == playback.recording().program.regions[pointer.region].size;
    };
    return (pairs_.is_same_region(one.region, other.region) && one.offset == other.offset) ||
           pairs_.is_same_region(one.also_end_of, other.also_end_of) ||
           (pairs_.is_same_region(one.also_end_of, other.region) && is_at_end(b_, other)) ||
           (pairs_.is_same_region(one.region, other.also_end_of) && is_at_end(a_, one));
  }

  Found find_in_pointer(const SourceType& type, std::size_t offset) const {
    const Pointer one = a_.pointer_in(type, in_a_, offset),
                  other = b_.pointer_in(type, in_b_, offset);
    const auto address_a = load<std::uint64_t>(&in_a_.bytes[offset]);
    const auto address_b = load<std::uint64_t>(&in_b_.bytes[offset]);
    const auto count = [&](Pointer::Kind kind) {
      return (one.kind == kind) + (other.kind == kind);
    };
    // A compound literal or a string has no region, so nothing is known of a pointer to it.
    const bool is_unknown =
        count(Pointer::Kind::elsewhere) > 0 && count(Pointer::Kind::null) == 0 &&
        type.target_space != AddressSpace::global && type.target_space != AddressSpace::local;
    if (is_unknown || count(Pointer::Kind::null) == 2 || lead_to_one_place(one, other) ||
        are_equally_far_from_a_region(address_a, address_b))
      return std::nullopt;
    return ValueDifference{.kind = Parting::Kind::exact,
                           .in_a = format_pointer(a_.recording().program, one, address_a),
                           .in_b = format_pointer(b_.recording().program, other, address_b)};
  }

  const Playback &a_, &b_;
  const Correspondence& pairs_;
  const Tolerance& tolerance_;
  Value in_a_, in_b_;
};

} // namespace

std::optional<ValueDifference> find_difference(const Playback& a, const Playback& b,
                                               const Correspondence& pairs,
                                               const Tolerance& tolerance) {
  if (a.event().size == 0 || b.event().size == 0)
    return std::nullopt;
  return DifferenceFinder(a, b, pairs, tolerance).find();
}

} // namespace cldbg::recording
