// A value as a debugger shows it, and whether it is the recorded one.
#pragma once

#include "lib/opencl/clc/scalar.hpp"
#include "lib/verify/audit/lines.hpp"

#include <map>
#include <span>

namespace cldbg::audit {

using Enumerators = std::map<std::string, std::int64_t>;

// One number or pointer within a value. Those of a union overlap.
struct ShownScalar {
  enum class State { number, optimised_out, error, not_understood };

  std::size_t offset = 0;
  Scalar scalar = Scalar::u64;
  bool is_pointer = false;
  State state = State::number;
  std::uint64_t bits = 0;
  bool operator==(const ShownScalar&) const = default;
};

struct ShownValue {
  enum class Form {
    scalars,
    group_array, // An array [z][y][x] in the shape of the work-group.
    other_type,
    not_understood,
  };
  Form form = Form::not_understood;
  // A group's array has those of each element in turn, with offsets within the element.
  std::vector<ShownScalar> scalars;

  bool has_scalars() const { return form == Form::scalars || form == Form::group_array; }
  // Those that stand for the variable in one of the group's work-items.
  std::span<const ShownScalar> scalars_of(std::size_t work_item, std::size_t work_items) const;
  bool operator==(const ShownValue&) const = default;
};

// Reads TEXT, in the spelling of ask::Answer, as a value of TYPE.
ShownValue read_shown(std::string_view text, const SourceType& type, const Sizes& group,
                      const Enumerators& enumerators);

// The same from a value's bytes. Those that are not defined count as optimised out.
ShownValue shown_from_bytes(const recording::Value& value, const SourceType& type);

// The numbers in the output of gdb's "x" or "printf" that follow a tab.
std::vector<std::uint64_t> numbers_after_tabs(std::string_view output);

// From best to worst. A value agrees as its worst scalar does.
enum class Agreement : std::uint8_t {
  undefined, // The recording has no value to compare with.
  same,
  unsure,
  missing,
  near, // It differs by no more than recording has rounded the outputs otherwise.
  differs,
};

inline bool disagrees(Agreement agreement) {
  return agreement >= Agreement::near;
}

// Where regions lie in the debugger's run, as far as that is known.
using Addresses = std::map<Id, std::uint64_t>;

bool lies_in_placed_region(std::uint64_t address, const recording::Program& program,
                           const Addresses& addresses);

// SHOWN must have scalars. RECORDED is what the playback has for the variable.
Agreement compare_shown(const ShownValue& shown, const recording::Value& recorded,
                        const Playback& playback, Id variable, const Addresses& addresses);

} // namespace cldbg::audit
