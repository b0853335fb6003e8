#include "lib/observe/check/launch_check.hpp"

#include "lib/base/support/error.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <fmt/core.h>
#include <memory>

namespace cldbg::checks {
namespace {

// The groups' parts may take as much as the cells of __global memory do, and at least this.
constexpr std::size_t least_room_for_groups = std::size_t{64} << 20;
constexpr unsigned sub_clock_bits = 10;
// A stamp (stamps.cl) has these for a work-item, its group and its clock.
constexpr unsigned stamp_bits = 46;
constexpr unsigned least_clock_bits = 4;

constexpr std::pair<const char*, Fault> fault_macros[] = {{"plain", Fault::plain},
                                                          {"outside", Fault::outside},
                                                          {"misaligned", Fault::misaligned},
                                                          {"dead", Fault::dead},
                                                          {"stray", Fault::stray},
                                                          {"pixel", Fault::pixel},
                                                          {"race", Fault::race},
                                                          {"undecided_race", Fault::undecided_race},
                                                          {"fork", Fault::fork},
                                                          {"came", Fault::came},
                                                          {"led", Fault::led},
                                                          {"cut", Fault::cut}};
constexpr std::pair<const char*, DeviceGap> gap_macros[] = {{"full_log", gap_full_log},
                                                            {"clock", gap_clock},
                                                            {"sub_groups", gap_sub_groups},
                                                            {"events", gap_events},
                                                            {"unlisted_root", gap_unlisted_root}};

std::size_t size_in(const Sizes& sizes, std::size_t dimension) {
  return dimension < sizes.size() ? sizes[dimension] : 1;
}

std::size_t groups_in(const LaunchShape& shape, std::size_t dimension) {
  return (size_in(shape.global, dimension) - 1) / size_in(shape.local, dimension) + 1;
}

std::size_t items_in_group(const LaunchShape& shape) {
  return size_in(shape.local, 0) * size_in(shape.local, 1) * size_in(shape.local, 2);
}

} // namespace

LaunchCheck::LaunchCheck(const Plan& plan, LaunchShape shape)
    : plan_(plan), shape_(std::move(shape)), gaps_(plan.gaps),
      groups_(groups_in(shape_, 0) * groups_in(shape_, 1) * groups_in(shape_, 2)),
      // Most launches get the same widths, and so can share one build.
      item_bits_(std::bit_width(std::max<std::size_t>(items_in_group(shape_), 1024))),
      group_bits_(std::bit_width(std::max<std::size_t>(groups_ - 1, 0xffff))) {
  lay_out(true);
  const unsigned clock_bits = least_clock_bits + (plan.has_sub_group_barriers ? sub_clock_bits : 0);
  if (plan.has_cells && item_bits_ + group_bits_ + clock_bits > stamp_bits) {
    gaps_.push_back({Kind::race, fmt::format("{} groups are too many to tell apart", groups_)});
    lay_out(false);
  } else if ((groups_start_ + group_words_) * 8 > shape_.most_bytes) {
    gaps_.push_back({Kind::race, fmt::format("those in __global memory need a buffer of {} bytes, "
                                             "and the device's largest has {}",
                                             groups_start_ * 8, shape_.most_bytes)});
    lay_out(false);
  }
  if ((groups_start_ + group_words_) * 8 > shape_.most_bytes)
    throw Error("the device's largest buffer is too small for the checks");
  const std::size_t room = std::min(std::max(least_room_for_groups / 8, groups_start_),
                                    shape_.most_bytes / 8 - groups_start_);
  groups_in_batch_ =
      group_words_ == 0 ? groups_ : std::clamp<std::size_t>(room / group_words_, 1, groups_);
}

std::size_t LaunchCheck::add_region(const Shadowed& memory) {
  std::size_t& end = memory.space == AddressSpace::local ? group_words_ : groups_start_;
  regions_.push_back({memory, end});
  end += words_for(memory.bytes, memory.shift);
  return regions_.back().first_word;
}

void LaunchCheck::lay_out(bool with_global_cells) {
  variable_cells_.clear();
  regions_.clear();
  groups_start_ = first_global_cell(plan_.parameters.size());
  group_words_ = words_before_group_cells;
  const auto gets_cells = [&](const Shadowed& memory) {
    return memory.needs_cells && (with_global_cells || memory.space == AddressSpace::local);
  };
  for (const Shadowed& variable : plan_.variables)
    variable_cells_.push_back(gets_cells(variable) ? add_region(variable) : 0);

  const std::size_t count = plan_.parameters.size();
  arguments_.assign(count, {});
  for (std::size_t at = 0; at < count; ++at) {
    const ArgumentShape& given = shape_.arguments.at(at);
    Shadowed memory = plan_.parameters[at];
    memory.bytes = given.bytes;
    KnownArgument& known =
        arguments_[at] = {.size = given.bytes, .note = static_cast<std::uint64_t>(given.sampling)};
    // Parameters that get one buffer share its cells.
    for (std::size_t other = 0; given.memory && other < count; ++other)
      if (other != at && shape_.arguments[other].memory == given.memory) {
        memory.needs_cells |= plan_.parameters[other].needs_cells;
        memory.shift = std::min(memory.shift, plan_.parameters[other].shift);
        known.cells = std::max(known.cells, arguments_[other].cells);
        known.note |= std::ranges::count(plan_.read_images, other);
      }
    known.shift = memory.shift;
    if (known.cells == 0 && gets_cells(memory))
      known.cells = add_region(memory);
  }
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
  define("item_bits", item_bits_);
  define("group_bits", group_bits_);
  define("sub_clock_bits", plan_.has_sub_group_barriers ? sub_clock_bits : 0);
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

std::string LaunchCheck::start() const {
  return std::string(sizeof(Header), '\0')
      .append(reinterpret_cast<const char*>(arguments_.data()),
              arguments_.size() * sizeof(KnownArgument));
}

std::string LaunchCheck::limits(std::size_t batch, std::uint64_t most_turns) const {
  const auto header = std::make_unique<Header>();
  header->first_group = batch * groups_in_batch_;
  header->end_group = header->first_group + groups_in_batch_;
  header->most_turns = most_turns;
  header->width = size_in(shape_.local, 0);
  header->height = size_in(shape_.local, 1);
  header->groups_start = groups_start_;
  header->group_words = group_words_;
  return {reinterpret_cast<const char*>(header.get()), offsetof(Header, is_cut)};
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
