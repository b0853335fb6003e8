#include "lib/observe/check/launch_check.hpp"

#include "lib/base/support/error.hpp"

#include <algorithm>
#include <bit>
#include <fmt/core.h>
#include <utility>

namespace cldbg::checks {
namespace {

// The groups' parts may take as much as the cells of __global memory do, and at least this.
constexpr std::size_t least_room_for_groups = std::size_t{64} << 20;
constexpr unsigned sub_clock_bits = 10;
// A stamp (stamps.cl) has these for a work-item, its group and its clock.
constexpr unsigned stamp_bits = 46;
constexpr unsigned least_clock_bits = 4;

constexpr std::pair<const char*, Fault> fault_macros[] = {
    {"plain", Fault::plain}, {"outside", Fault::outside}, {"misaligned", Fault::misaligned},
    {"dead", Fault::dead},   {"banned", Fault::banned},   {"stray", Fault::stray},
    {"pixel", Fault::pixel}, {"race", Fault::race},       {"undecided_race", Fault::undecided_race},
    {"fork", Fault::fork},   {"came", Fault::came},       {"led", Fault::led},
    {"cut", Fault::cut}};
constexpr std::pair<const char*, DeviceGap> gap_macros[] = {
    {"full_log", gap_full_log}, {"clock", gap_clock}, {"sub_groups", gap_sub_groups},
    {"events", gap_events},     {"scope", gap_scope}, {"unlisted_root", gap_unlisted_root}};

std::size_t size_in(const Sizes& sizes, std::size_t dimension) {
  return dimension < sizes.size() ? sizes[dimension] : 1;
}

std::size_t groups_in(const LaunchShape& shape, std::size_t dimension) {
  return (size_in(shape.global, dimension) - 1) / size_in(shape.local, dimension) + 1;
}

std::size_t items_in_group(const LaunchShape& shape) {
  return size_in(shape.local, 0) * size_in(shape.local, 1) * size_in(shape.local, 2);
}

unsigned bans_of(MemoryFacts::Access access) {
  return (access == MemoryFacts::Access::read_only ? note_bans_writes : 0) |
         (access == MemoryFacts::Access::write_only ? note_bans_reads : 0);
}

} // namespace

LaunchCheck::LaunchCheck(const Plan& plan, LaunchShape shape)
    : plan_(plan), shape_(std::move(shape)), gaps_(plan.gaps),
      groups_(groups_in(shape_, 0) * groups_in(shape_, 1) * groups_in(shape_, 2)),
      // Most launches get the same widths, and so can share one build.
      item_bits_(std::bit_width(std::max<std::size_t>(items_in_group(shape_), 1024))),
      group_bits_(std::bit_width(std::max<std::size_t>(groups_ - 1, 0xffff))) {
  if (plan.shared_memory.name == 0)
    shape_.arguments.resize(plan.parameters.size());
  const auto do_without_global_cells = [this](const std::string& reason) {
    gaps_.push_back({Kind::race, reason});
    const auto is_written = [](const ArgumentShape& it) { return it.facts.unwritten.empty(); };
    if (!std::ranges::all_of(shape_.arguments, is_written))
      gaps_.push_back({Kind::uninitialised, reason});
    lay_out(false);
  };
  lay_out(true);
  const unsigned clock_bits = least_clock_bits + (plan.knows_sub_groups ? sub_clock_bits : 0);
  if (plan.has_cells && item_bits_ + group_bits_ + clock_bits > stamp_bits)
    do_without_global_cells(fmt::format("{} groups are too many to tell apart", groups_));
  else if ((groups_start_ + group_words_) * 8 > shape_.most_bytes)
    do_without_global_cells(fmt::format("those in __global memory need a buffer of {} bytes, and "
                                        "the device's largest has {}",
                                        groups_start_ * 8, shape_.most_bytes));
  if ((groups_start_ + group_words_) * 8 > shape_.most_bytes)
    throw Error("the device's largest buffer is too small for the checks");
  const std::size_t room = std::min(std::max(least_room_for_groups / 8, groups_start_),
                                    shape_.most_bytes / 8 - groups_start_);
  groups_in_batch_ =
      group_words_ == 0 ? groups_ : std::clamp<std::size_t>(room / group_words_, 1, groups_);
}

std::size_t LaunchCheck::take_cells(const Shadowed& memory) {
  std::size_t& end = memory.space == AddressSpace::local ? group_words_ : groups_start_;
  return std::exchange(end, end + words_for(memory.bytes, memory.shift));
}

Shadowed LaunchCheck::memory_of(std::size_t argument) const {
  const ArgumentShape& given = shape_.arguments.at(argument);
  Shadowed memory =
      argument < plan_.parameters.size() ? plan_.parameters[argument] : plan_.shared_memory;
  memory.bytes = given.bytes;
  memory.needs_cells &= std::ranges::count(plan_.read_images, argument) == 0;
  memory.needs_cells |= plan_.follows_buffers && !given.facts.unwritten.empty();
  return memory;
}

// ARGUMENT, those that share bytes with it, those that share bytes with these, and so on.
std::vector<std::size_t> LaunchCheck::overlapping(std::size_t argument) const {
  std::vector<std::size_t> found = {argument};
  for (std::size_t next = 0; next < found.size(); ++next)
    for (std::size_t at = 0; at < shape_.arguments.size(); ++at) {
      const ArgumentShape &one = shape_.arguments[found[next]], &other = shape_.arguments[at];
      if (one.memory && one.memory == other.memory && one.offset < other.offset + other.bytes &&
          other.offset < one.offset + one.bytes && std::ranges::count(found, at) == 0)
        found.push_back(at);
    }
  return found;
}

void LaunchCheck::add_shared_cells(const std::vector<std::size_t>& arguments,
                                   bool with_global_cells) {
  Shadowed whole = memory_of(arguments[0]);
  std::size_t begin = SIZE_MAX;
  for (const std::size_t at : arguments)
    begin = std::min(begin, shape_.arguments[at].offset);
  for (const std::size_t at : arguments) {
    const ArgumentShape& given = shape_.arguments[at];
    const Shadowed own = memory_of(at);
    const unsigned alignment = std::countr_zero((given.offset - begin) | given.start);
    whole.bytes = std::max(whole.bytes, given.offset - begin + given.bytes);
    whole.shift = std::min({whole.shift, own.shift, alignment});
    whole.needs_cells |= own.needs_cells;
  }
  const bool has_cells =
      whole.needs_cells && (with_global_cells || whole.space == AddressSpace::local);
  const std::size_t first_word = has_cells ? take_cells(whole) : 0;
  const bool is_read_image =
      std::ranges::find_first_of(arguments, plan_.read_images) != arguments.end();
  for (const std::size_t at : arguments) {
    const ArgumentShape& given = shape_.arguments[at];
    KnownArgument& known = arguments_[at] = {
        .size = given.bytes,
        .cells = has_cells ? first_word + words_for(given.offset - begin, whole.shift) : 0,
        .shift = whole.shift,
        .note = given.sampler_note | bans_of(given.facts.access),
        .start = given.start,
        .address = reinterpret_cast<std::uintptr_t>(given.memory)};
    if (given.image.empty()) {
      known.note |= (at + 1) << note_bits;
    } else {
      known.note |= known.cells << note_bits | (is_read_image ? note_is_also_read : 0);
      known.is_written = std::ranges::count(plan_.read_images, at) == 0;
    }
    if (has_cells) {
      regions_.push_back({memory_of(at), known.cells});
      regions_.back().memory.shift = whole.shift;
    }
  }
}

void LaunchCheck::lay_out(bool with_global_cells) {
  variable_cells_.clear();
  regions_.clear();
  groups_start_ = first_global_cell(shape_.arguments.size());
  group_words_ = words_before_group_cells;
  for (const Shadowed& variable : plan_.variables) {
    const bool has_cells =
        variable.needs_cells && (with_global_cells || variable.space == AddressSpace::local);
    variable_cells_.push_back(has_cells ? take_cells(variable) : 0);
    if (has_cells)
      regions_.push_back({variable, variable_cells_.back()});
  }
  arguments_.assign(shape_.arguments.size(), {});
  for (std::size_t at = 0; at < arguments_.size(); ++at)
    if (const std::vector<std::size_t> sharers = overlapping(at); std::ranges::min(sharers) == at)
      add_shared_cells(sharers, with_global_cells);
  if (group_words_ == words_before_group_cells && !plan_.has_group_state)
    group_words_ = 0;
}

std::string LaunchCheck::definitions() const {
  std::string text;
  const auto define = [&text](const std::string& name, auto value) {
    text += fmt::format("#define __cldbg_{} {}\n", name, value);
  };
  for (const auto& [name, fault] : fault_macros)
    define(std::string("fault_") + name, static_cast<int>(fault));
  for (const auto& [name, gap] : gap_macros)
    define(std::string("gap_") + name, static_cast<int>(gap));
  define("key_count", key_count);
  define("note_bits", note_bits);
  define("note_stays_inside", int{note_stays_inside});
  define("note_is_normalized", int{note_is_normalized});
  define("item_bits", item_bits_);
  define("group_bits", group_bits_);
  define("sub_clock_bits", plan_.knows_sub_groups ? sub_clock_bits : 0);
  for (std::size_t at = 0; at < plan_.variables.size(); ++at) {
    const Shadowed& variable = plan_.variables[at];
    const bool is_local = variable.space == AddressSpace::local && variable_cells_[at] != 0;
    define(fmt::format("cells_{}", at),
           fmt::format("({}{}ul)", is_local ? "__cldbg_me->group + " : "", variable_cells_[at]));
    define(fmt::format("shift_{}", at), variable.shift);
  }
  if (group_words_ > words_before_group_cells && group_words_ * 8 <= shape_.spare_local_bytes)
    define("local_words", group_words_);
  if (shape_.is_simulated)
    define("is_simulated", "");
  if (shape_.reaches_any_memory)
    define("has_unlisted_roots", "");
  if (batches() > 1)
    define("runs_in_batches", "");
  // The checks take registers, and a GPU's compiler must leave enough of them for a large group.
  define("kernel_attribute", items_in_group(shape_) <= 256
                                 ? ""
                                 : fmt::format("__attribute__((reqd_work_group_size({}, {}, {})))",
                                               size_in(shape_.local, 0), size_in(shape_.local, 1),
                                               size_in(shape_.local, 2)));
  return text;
}

Limits LaunchCheck::limits(std::size_t batch, std::uint64_t most_turns) const {
  return {.first_group = batch * groups_in_batch_,
          .end_group = (batch + 1) * groups_in_batch_,
          .most_turns = most_turns,
          .width = size_in(shape_.local, 0),
          .height = size_in(shape_.local, 1),
          .groups_start = groups_start_,
          .group_words = group_words_,
          .arguments = arguments_.size()};
}

const ArgumentShape* LaunchCheck::argument_named(std::size_t name) const {
  const auto found = std::ranges::find(plan_.parameters, name, &Shadowed::name);
  return found == plan_.parameters.end() ? nullptr
                                         : &shape_.arguments[found - plan_.parameters.begin()];
}

Sizes LaunchCheck::work_item(std::uint64_t who) const {
  const std::uint64_t last_item = (std::uint64_t{1} << item_bits_) - 1;
  std::uint64_t item = who & last_item, group = group_of(who);
  Sizes id;
  for (std::size_t at = 0; (who & last_item) != last_item && at < shape_.global.size(); ++at) {
    const std::size_t size = shape_.local[at], groups = groups_in(shape_, at);
    id.push_back((shape_.offset.empty() ? 0 : shape_.offset[at]) + group % groups * size +
                 item % size);
    group /= groups;
    item /= size;
  }
  return id;
}

LaunchCheck::Location LaunchCheck::location_of(std::uint64_t word) const {
  const bool is_local = word >= groups_start_;
  if (is_local)
    word = (word - groups_start_) % group_words_;
  for (const auto& [memory, first_word] : regions_)
    if ((memory.space == AddressSpace::local) == is_local &&
        word - first_word < words_for(memory.bytes, memory.shift))
      return {memory.name, memory.space, (word - first_word) / words_in_cell << memory.shift};
  throw Error("the device names memory that is not checked");
}

} // namespace cldbg::checks
