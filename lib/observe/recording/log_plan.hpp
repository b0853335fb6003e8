// What the instrumented kernel's log means. lib/observe/instrument makes the plan with the kernel.
#pragma once

#include "lib/observe/recording/layout.hpp"
#include "lib/observe/recording/recording.hpp"
#include "lib/observe/recording/search.hpp"

#include <string_view>

namespace cldbg::recording {

// What takes a value that is copied, and with it the knowledge of which bytes were written.
struct Receiver {
  Id point = none;            // A write, a "leave" or a call.
  std::uint32_t argument = 0; // Of a call.
  auto operator<=>(const Receiver&) const = default;
};

// One call of lib/observe/instrument/recorder.cl. An entry in the log starts with its point's
// number, and may go on with WHERE, a 64-bit number, and with data.
struct Point {
  enum class Kind {
    reach,
    call, // It logs nothing itself: the callee's "enter" has this point as its WHERE.
    enter,
    leave,
    barrier,
    parameter,
    write,
    update, // A write that depends on the old value, such as "+=".
    atomic,
    async_copy,
    pixel,
    address,  // WHERE is the region's address.
    constant, // The same, with the region's value.
    copy,     // The value at WHERE goes to the receiver.
    failed_exchange,
    sub_group_barrier, // WHERE is the sub-group.

    // With the checks in the program, each of their sites has one of these.
    invalid_read,
    invalid_write,
    other_finding,
    // Only such a program logs these two.
    read,       // The kernel has read the value at WHERE.
    collective, // Its result may come from another work-item's operand.

    // A search's check is true here.
    match,
    late_match,     // After the statement.
    constant_match, // A NaN or an infinity that is taken as it is, and not computed.
  };
  enum class Form {
    mark,  // Nothing follows.
    value, // WHERE, and 64 bits of data.
    bytes, // WHERE, a size, and so many bytes.
  };

  Kind kind = Kind::reach;
  Form form = Form::mark;
  Id site = none;
  Id region = none; // WHERE is an offset in it; if it is none, an address in SPACE.
  AddressSpace space = AddressSpace::private_memory;
  Id type = none; // Of the value; with LANES, of one lane.
  // For a swizzle: the lane of the vector at WHERE for each of its own; none for one beyond it.
  std::vector<Id> lanes;
  UnionMembers members = UnionMembers::all;
  // The text that gives the value. A call has one for each argument.
  std::vector<Extent> operands;
  Receiver receiver;          // For a copy, and for a call whose result is copied.
  std::uint32_t argument = 0; // A parameter's place in the list.
  Id condition = none;        // For a match, the one of Program::conditions that holds.
  bool is_result_used = false;
  bool is_sum = false;
  std::uint32_t line = 0; // Of an invalid access.
};

struct KernelParameter {
  Id region = none;
  Id element = none; // The type that it points to; bytes if that has no size.
};

struct LogPlan {
  Program program;
  std::vector<Point> points;
  std::vector<KernelParameter> parameters;
  std::string checks; // The encoded checks::Plan, if the request has asked for checks.
};

// What the emitter is asked for.
struct LogRequest {
  std::string kernel;
  Search search;
  std::uint32_t parameter = 0; // The one whose element the search names.
  std::string checks;          // An encoded checks::PlanRequest, to have those in the program too.
};

std::string request_to_bytes(const LogRequest& request);
LogRequest request_from_bytes(std::string_view bytes);

std::string plan_to_bytes(const LogPlan& plan);
LogPlan plan_from_bytes(std::string_view bytes);

} // namespace cldbg::recording
