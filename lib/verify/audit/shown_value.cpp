#include "lib/verify/audit/shown_value.hpp"

#include "lib/base/support/error.hpp"
#include "lib/base/support/text.hpp"
#include "lib/opencl/clc/tolerance.hpp"
#include "lib/opencl/clc/type.hpp"
#include "lib/opencl/clc/value_node.hpp"
#include "lib/verify/audit/doubt.hpp"

#include <algorithm>
#include <charconv>

namespace cldbg::audit {
namespace {

using clc::ValueNode;
using recording::ByteState;
using Form = ShownValue::Form;
using ScalarState = ShownScalar::State;
using TypeKind = SourceType::Kind;

// Calls ACTION with each part of an aggregate, its number and its offset.
template <class Action>
void for_each_part(const SourceType& type, Action action) {
  const bool has_members = type.kind == TypeKind::structure || type.kind == TypeKind::union_type;
  for (std::size_t at = 0; at < (has_members ? type.parts.size() : type.count); ++at) {
    const SourceType& part = type.parts[has_members ? at : 0];
    action(part, at, has_members ? part.member_offset : at * part.size);
  }
}

void add_scalars(const SourceType& type, std::size_t offset, ScalarState state,
                 std::vector<ShownScalar>& scalars) {
  if (type.kind == TypeKind::pointer)
    scalars.push_back({offset, Scalar::u64, true, state});
  else if (const auto found = clc::find_type(type.name); found && type.kind == TypeKind::scalar)
    scalars.push_back({offset, found->scalar, false, state});
  for_each_part(type, [&](const SourceType& part, std::size_t, std::size_t inside) {
    add_scalars(part, offset + inside, state, scalars);
  });
}

class ValueReader {
public:
  explicit ValueReader(const Enumerators& enumerators) : enumerators_(enumerators) {}

  // Nothing if NODE has another shape than TYPE, or a number that TYPE cannot hold.
  std::optional<std::vector<ShownScalar>> read(const ValueNode& node, const SourceType& type) && {
    add(node, type, 0);
    return fits_ ? std::optional(std::move(scalars_)) : std::nullopt;
  }

private:
  void add(const ValueNode& node, const SourceType& type, std::size_t offset) {
    const bool is_simple = type.kind == TypeKind::scalar || type.kind == TypeKind::pointer;
    if (node.word.starts_with('<')) {
      const bool is_error = node.word.starts_with("<error");
      const auto other = is_error ? ScalarState::error : ScalarState::not_understood;
      // The second is gdb/missing-pieces.
      const bool is_lost = node.word == "<optimized out>" ||
                           (node.word == "<synthetic pointer>" && type.kind == TypeKind::scalar);
      add_scalars(type, offset, is_lost ? ScalarState::optimised_out : other, scalars_);
    } else if (is_simple && !node.is_list) {
      const std::size_t before = scalars_.size();
      add_scalars(type, offset, ScalarState::number, scalars_);
      if (scalars_.size() > before)
        read_number(node.word, scalars_.back());
    } else if (is_simple || (!type.parts.empty() && !node.is_list)) {
      fits_ = false;
    } else if (!type.parts.empty()) {
      add_parts(node, type, offset);
    }
  }

  void add_parts(const ValueNode& node, const SourceType& type, std::size_t offset) {
    const std::size_t shown = node.items.size();
    const std::size_t wanted = type.count > 0 ? type.count : type.parts.size();
    const bool has_fourth_lane = type.kind == TypeKind::vector && wanted == 3 && shown == 4;
    // gdb leaves the last NUL out of a string.
    const bool is_row = type.kind == TypeKind::array || type.kind == TypeKind::vector;
    const bool lacks_nul = is_row && type.parts[0].size == 1 && shown + 1 == wanted;
    fits_ = fits_ && (shown == wanted || has_fourth_lane || lacks_nul);
    const ValueNode nul{"0"};
    for_each_part(type, [&](const SourceType& part, std::size_t at, std::size_t inside) {
      if (fits_)
        add(at < shown ? node.items[at] : nul, part, offset + inside);
    });
  }

  void read_number(std::string_view word, ShownScalar& scalar) {
    const auto enumerator = enumerators_.find(std::string(word));
    if (enumerator != enumerators_.end()) {
      const std::size_t unused = 64 - 8 * size_of(scalar.scalar);
      scalar.bits = static_cast<std::uint64_t>(enumerator->second) << unused >> unused;
    } else if (word == "true" || word == "false") {
      scalar.bits = word == "true" ? 1 : 0;
    } else if (word.find_first_of("-0123456789") == 0 || word == "nan" || word == "inf") {
      // The characters of a string within an aggregate come without their sign.
      const bool is_byte = size_of(scalar.scalar) == 1 && !word.starts_with('-');
      char bytes[sizeof scalar.bits] = {};
      try {
        parse_scalar(is_byte ? Scalar::u8 : scalar.scalar, word, bytes);
      } catch (const Error&) {
        fits_ = false;
      }
      scalar.bits = load<std::uint64_t>(bytes);
    } else {
      scalar.state = ScalarState::not_understood;
    }
  }

  const Enumerators& enumerators_;
  std::vector<ShownScalar> scalars_;
  bool fits_ = true;
};

SourceType group_array_of(SourceType type, Sizes group) {
  group.resize(3, 1);
  for (const std::size_t count : group)
    type = {.kind = TypeKind::array, .size = count * type.size, .count = count, .parts = {type}};
  return type;
}

Agreement compare_pointers(std::uint64_t shown, const recording::Pointer& recorded,
                           const recording::Program& program, const Addresses& addresses) {
  if (recorded.kind == recording::Pointer::Kind::elsewhere)
    return Agreement::unsure;
  if (recorded.kind == recording::Pointer::Kind::null || shown == 0)
    return recorded.kind == recording::Pointer::Kind::null && shown == 0 ? Agreement::same
                                                                         : Agreement::differs;
  const auto compare_with = [&](Id region, std::uint64_t offset) {
    const auto start = addresses.find(region);
    if (start == addresses.end())
      return offset < program.regions[region].size &&
                     lies_in_placed_region(shown, program, addresses)
                 ? Agreement::differs
                 : Agreement::unsure;
    // A string is no region, and in the recorded run it may have followed this one.
    const bool may_be_string = offset == program.regions[region].size &&
                               program.regions[region].space == AddressSpace::constant;
    if (shown == start->second + offset)
      return Agreement::same;
    return may_be_string ? Agreement::unsure : Agreement::differs;
  };
  const Agreement inside = compare_with(recorded.region, recorded.offset);
  const Id before = recorded.also_end_of;
  return before == recording::none
             ? inside
             : std::min(inside, compare_with(before, program.regions[before].size));
}

Agreement compare_numbers(const ShownScalar& shown, const char* recorded, std::uint64_t allowance) {
  char seen[sizeof shown.bits];
  store(seen, shown.bits);
  if (scalars_match(shown.scalar, recorded, seen, {}))
    return Agreement::same;
  return is_floating(shown.scalar) && allowance > 0 &&
                 scalars_match(shown.scalar, recorded, seen, {.ulp = allowance})
             ? Agreement::near
             : Agreement::differs;
}

} // namespace

std::span<const ShownScalar> ShownValue::scalars_of(std::size_t work_item,
                                                    std::size_t work_items) const {
  if (form != Form::group_array)
    return scalars;
  const std::size_t each = scalars.size() / work_items;
  return std::span(scalars).subspan(work_item * each, each);
}

ShownValue read_shown(std::string_view text, const SourceType& type, const Sizes& group,
                      const Enumerators& enumerators) {
  const auto node = clc::parse_value_text(text);
  if (!node)
    return {Form::not_understood};
  if (auto scalars = ValueReader(enumerators).read(*node, type))
    return {Form::scalars, std::move(*scalars)};
  if (auto scalars = ValueReader(enumerators).read(*node, group_array_of(type, group))) {
    for (ShownScalar& scalar : *scalars)
      scalar.offset %= type.size;
    return {Form::group_array, std::move(*scalars)};
  }
  return {Form::other_type};
}

ShownValue shown_from_bytes(const recording::Value& value, const SourceType& type) {
  ShownValue shown{Form::scalars};
  add_scalars(type, 0, ScalarState::optimised_out, shown.scalars);
  for (ShownScalar& scalar : shown.scalars)
    if (value.state_of(scalar.offset, size_of(scalar.scalar)) == ByteState::defined) {
      scalar.state = ScalarState::number;
      scalar.bits = load_bits(scalar.scalar, &value.bytes[scalar.offset]);
    }
  return shown;
}

std::vector<std::uint64_t> numbers_after_tabs(std::string_view output) {
  std::vector<std::uint64_t> numbers;
  for (std::size_t tab = 0; (tab = output.find('\t', tab)) != std::string_view::npos;) {
    std::uint64_t number = 0;
    ++tab;
    if (std::from_chars(output.data() + tab, output.data() + output.size(), number).ec ==
        std::errc())
      numbers.push_back(number);
  }
  return numbers;
}

bool lies_in_placed_region(std::uint64_t address, const recording::Program& program,
                           const Addresses& addresses) {
  return std::ranges::any_of(addresses, [&](const auto& start) {
    return address - start.second < program.regions[start.first].size;
  });
}

Agreement compare_shown(const ShownValue& shown, const recording::Value& recorded,
                        const Playback& playback, Id variable, const Addresses& addresses) {
  const recording::Program& program = playback.recording().program;
  const SourceType& type = program.types[program.regions[variable].type];
  const std::uint64_t allowance = rounding_allowance(playback.recording());
  const auto compare_scalar = [&](const ShownScalar& scalar) {
    if (recorded.state_of(scalar.offset, size_of(scalar.scalar)) != ByteState::defined)
      return Agreement::undefined;
    if (scalar.state != ScalarState::number)
      return scalar.state == ScalarState::not_understood ? Agreement::unsure : Agreement::missing;
    // An integer that holds an address differs from run to run, just as a pointer does.
    if (size_of(scalar.scalar) == recording::pointer_size && !is_floating(scalar.scalar))
      if (const auto pointer = playback.pointer_in(type, recorded, scalar.offset);
          scalar.is_pointer || pointer.kind == recording::Pointer::Kind::into_region)
        return compare_pointers(scalar.bits, pointer, program, addresses);
    return compare_numbers(scalar, &recorded.bytes[scalar.offset], allowance);
  };
  const auto& histories = playback.recording().histories;
  const auto scalars = shown.scalars_of(&playback.history() - histories.data(), histories.size());
  Agreement worst = Agreement::undefined;
  for (auto at = scalars.begin(); at != scalars.end() && worst != Agreement::differs;)
    worst = std::max(worst, compare_scalar(*at++));
  return worst;
}

} // namespace cldbg::audit
