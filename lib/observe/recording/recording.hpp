// What one work-group did in one launch. docs/record.md describes it; playback.hpp queries it.
#pragma once

#include "lib/opencl/launch/outcome.hpp"
#include "lib/opencl/source/info.hpp"

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace cldbg::recording {

// A place in one of Program's lists.
using Id = std::uint32_t;
constexpr Id none = UINT32_MAX;

struct File {
  std::string name; // Absolute, on the machine that recorded.
  std::string text; // Empty if it could not be read.
  bool operator==(const File&) const = default;
};

struct Place {
  Id file = 0;
  std::uint32_t line = 0;
  std::uint32_t offset = 0; // In Program::text.
  bool operator==(const Place&) const = default;
};

constexpr std::size_t pointer_size = 8;

struct Function {
  std::string name;
  Place place; // Of its start.
  std::uint32_t last_line = 0;
  bool is_kernel = false;
};

// A variable, or the memory behind a kernel's argument. OpenCL C has no recursion, so a work-item
// has at most one instance of each.
struct Region {
  enum class Role { parameter, variable, program_variable, argument_memory };

  Role role = Role::variable;
  std::string name;     // Memory has the name of the first parameter that it was passed as.
  std::string spelling; // Its type as written.
  Id type = 0;          // For argument_memory, that of one element.
  // Zero for an image, a sampler, an event or a pipe, whose values are not recorded.
  std::uint64_t size = 0;
  AddressSpace space = AddressSpace::private_memory;
  Id function = none;
  Place place;
  // The function's variable that was declared last before this one, and is still in scope.
  Id outer = none;

  // The rest is for memory that is not private.
  std::optional<std::uint64_t> address; // On the device, if the kernel had a pointer to it.
  // The bytes of a buffer or a __constant variable before the launch. Empty past the size limit.
  std::string first_contents;
  // For each of those bytes, whether another work-group changed it. Empty if none did.
  std::vector<bool> changed_by_others;

  bool is_private() const { return space == AddressSpace::private_memory; }
};

// A place in the code where a work-item can be.
struct Site {
  enum class Kind {
    statement,      // Before a statement that makes code.
    loop_condition, // Before each test of a loop's condition, the first too.
    loop_step,      // Before the third part of a "for".
    call,           // At a call of one of the program's functions, or at a barrier.
    function_start,
    function_end, // The closing brace.
  };

  Kind kind = Kind::statement;
  Id function = 0;
  Place place;
  std::uint32_t last_line = 0; // Of the statement, without the statements inside it.
  Id innermost = none;         // The last variable in scope; Region::outer leads to the others.
};

// Only the functions that the kernel can reach are listed.
struct Program {
  std::string text; // Preprocessed, as the runtime saw it.
  std::vector<File> files;
  std::vector<SourceType> types;
  std::vector<Function> functions;
  std::vector<Region> regions;
  std::vector<Site> sites;
  std::string language;    // As -cl-std takes it.
  std::string definitions; // The macros and enumerators, for a debugger's expressions.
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
  std::uint32_t changed_size() const { return kind == Kind::atomic ? size / 2 : size; }
  bool operator==(const Event&) const = default;
};

// Event::offset of a pixel has x, y and z in this many bits, from the lowest up.
constexpr std::array<unsigned, 3> coordinate_bits = {28, 18, 18};

// All that one work-item did, in order.
struct History {
  std::vector<Event> events;
  std::string bytes; // The events' data, one after the other.
  // For each byte. Not defined are padding, and copies of what had not been written.
  std::vector<bool> is_defined;
  std::uint64_t events_left_out = 0; // After the last one, because of the size limit.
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
};

struct Recording {
  DeviceName device;
  std::string kernel;
  std::string build_options;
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

  Program program;
  std::vector<History> histories; // For each work-item of the group; x counts fastest.

  // Not stored, but filled in by check.hpp. A phase is the time between two barriers.
  // For each phase, the changes of memory that is not private, by work-item and then in order.
  std::vector<std::vector<EventPlace>> shared_changes;
  std::optional<std::size_t> first_incomplete_phase; // Where events start to be left out.

  Sizes global_id(std::size_t work_item) const;
  // Nothing for one outside the group. Missing dimensions count as 0.
  std::optional<std::size_t> find_work_item(const Sizes& id) const;
};

// The variables that can be named at SITE, innermost first, without those of the program's scope.
std::vector<Id> variables_at(const Program& program, Id site);

} // namespace cldbg::recording
