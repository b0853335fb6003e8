// What one work-group did in one launch. docs/record.md describes it; playback.hpp queries it.
#pragma once

#include "lib/observe/recording/index.hpp"
#include "lib/opencl/launch/outcome.hpp"

#include <array>

namespace cldbg::recording {

// A breakpoint's condition that the device has tested at each visit to the site.
struct TestedCondition {
  Id site = 0;
  std::string text; // As the user wrote it.
};

// On a GPU, a generic pointer has other bits than the __local or private one that it was made of.
struct PointerBits {
  std::uint64_t added_to_local = 0, added_to_private = 0;
  std::uint64_t local_null = 0;
};

// A program's index, with the text that its offsets count in. The recorder passes over the
// functions that the kernel cannot reach.
struct Program : Index {
  std::string text;        // Preprocessed, as the runtime saw it.
  std::string language;    // As -cl-std takes it.
  std::string definitions; // The macros and functions, for a debugger's expressions.
  std::vector<TestedCondition> conditions;
  PointerBits pointer_bits;
  bool converts_pointers = false; // To those of another type, which may reach an element's padding.
};

struct Event {
  enum class Kind : std::uint8_t {
    // For these, ID is a site.
    reach,   // The work-item is about to run what is there.
    call,    // The arguments have been evaluated, and "enter" follows.
    enter,   // A write of each parameter follows.
    leave,   // Its data is the value that the function returns.
    barrier, // Also wait_group_events.

    // For these, ID is a region, and the data is what now lies at OFFSET.
    write,
    atomic,     // Its data holds two values: the new one, and then the old one.
    async_copy, // The group's first work-item has this event for the whole group.

    pixel,       // ID is an image parameter, OFFSET has the coordinates, and the data is a colour.
    address,     // From now on, the private variable ID lies at the address OFFSET.
    stray_write, // Out of the bounds of the region ID. If that is none, OFFSET is an address.

    failed_exchange, // As "atomic", but it has only read.
    // The checks have kept the work-item from making this access. OFFSET is its line.
    invalid_read,
    invalid_write,
    sub_group_barrier, // OFFSET is the work-item's sub-group.
    gap,               // OFFSET events are left out here, and the work-item is then at the site ID.
    forget,            // Those events may have changed the private variable ID.
  };

  Kind kind = Kind::reach;
  // An atomic function made this change, and the kernel uses its result, which depends on the order
  // of the work-items.
  bool is_result_used = false;
  // An atomic addition or subtraction: new minus old does not depend on that order.
  bool is_sum = false;
  Id id = 0;
  Id type = none;         // The data holds one or more values of this type.
  std::uint32_t size = 0; // Of the data.
  std::uint64_t offset = 0;
  std::uint64_t data = 0; // Where its data starts in History::bytes.

  bool has_site() const { return kind <= Kind::barrier; }
  bool changes_region() const { return kind >= Kind::write && kind <= Kind::async_copy; }
  bool is_atomic() const { return kind == Kind::atomic || kind == Kind::failed_exchange; }
  bool is_invalid() const { return kind == Kind::invalid_read || kind == Kind::invalid_write; }
  std::uint32_t changed_size() const { return is_atomic() ? size / 2 : size; }
  bool operator==(const Event&) const = default;
};

// Event::offset of a pixel has x, y and z in this many bits, from the lowest up.
constexpr std::array<unsigned, 3> coordinate_bits = {28, 18, 18};

// One of Program::conditions was true once so many events had happened.
struct HeldCondition {
  std::uint32_t events = 0;
  Id condition = 0;
  bool operator==(const HeldCondition&) const = default;
};

// All that one work-item did, in order.
struct History {
  std::vector<Event> events;
  std::string bytes; // The events' data, one after the other.
  // For each byte. Not defined are padding, and copies of what had not been written.
  std::vector<bool> is_defined;
  std::uint64_t events_left_out = 0; // After the last one, because of the size limit.
  std::vector<HeldCondition> held;   // In the order of the events.
  bool is_stopped = false;           // It ends at a fault, which may be another work-item's.
  Id sub_group = none;               // Not stored. It is known if it has a sub-group's barrier.
  bool operator==(const History&) const = default;
};

// How one buffer or image differs from that of a run without recording.
struct OutputChange {
  std::string name;
  std::uint64_t elements = 0;
  std::uint64_t changed = 0;
  std::string first;             // "[17].x is 1.5, not 1.25"
  std::uint64_t largest_ulp = 0; // Among finite floating-point values.
  bool is_only_rounding = true;  // Whether all changes are among those.
  bool differs_anyway = false;   // Two runs without recording differ too.
};

struct EventPlace {
  std::uint32_t work_item;
  std::uint32_t event;
  std::uint32_t sub_phase = 0; // How many barriers of its sub-group precede it in its phase.
};

struct Recording {
  DeviceName device;
  std::string kernel;
  std::string build_options;
  std::uint64_t launch_number = 0; // In its program or file. Version 2 has none, which is 0.
  // All of these have as many sizes as the launch has dimensions.
  Sizes global, local, offset;
  Sizes group_origin;       // The global id of the recorded group's first work-item.
  Sizes group_size;         // The same as LOCAL, except in a smaller last group.
  std::uint64_t chosen = 0; // The work-item that was asked for, as a place in HISTORIES.
  // If a search chose that work-item: the "reach" event of the statement that it found, as a place
  // in the work-item's events, and whole sentences that say what it found.
  std::optional<std::uint64_t> chosen_event;
  std::string reason;
  std::uint64_t size_limit = 0;
  std::vector<OutputChange> output_changes;
  // A launch with a fault is recorded with the checks in it, and is never made without them.
  bool has_checks = false;
  std::vector<std::string> warnings;

  Program program;
  std::vector<History> histories; // For each work-item of the group; x counts fastest.

  // Not stored, but filled in by check.hpp. A phase is the time between two barriers.
  // For each phase, the changes of memory that is not private, by sub-phase, then by work-item,
  // and then in order.
  std::vector<std::vector<EventPlace>> shared_changes;
  std::optional<std::size_t> first_incomplete_phase; // Where events start to be left out.
  // A file of version 2 has no declared types and no loops; lib/observe/instrument can add them.
  bool has_whole_index = true;

  Sizes global_id(std::size_t work_item) const;
  // Nothing for one outside the group. Missing dimensions count as 0.
  std::optional<std::size_t> find_work_item(const Sizes& id) const;
};

} // namespace cldbg::recording
