// What an audit can find. docs/audit.md explains each kind.
#pragma once

#include "lib/harness/results/run.hpp"

namespace cldbg::audit {

enum class Fault {
  // The debugger shows something false.
  stale,
  premature,
  other_work_item,
  group_array,
  unrelated_global,
  other_variable,
  other_type,
  never_occurred,
  false_stop,
  wrong_backtrace,
  // It shows nothing.
  no_symbol,
  optimised_out,
  unreadable,
  no_stop,
  missed_stops,
};

// In the order of Fault.
constexpr std::array<std::string_view, 15> fault_names = {
    "stale",          "premature",     "other-work-item", "group-array", "unrelated-global",
    "other-variable", "other-type",    "never-occurred",  "false-stop",  "wrong-backtrace",
    "no-symbol",      "optimised-out", "unreadable",      "no-stop",     "missed-stops"};

// The finding about a whole kernel, of which no variable is shown rightly.
constexpr std::string_view none_right = "none-right";

// The finding about a kernel whose launch ends the process, with none of cldbg's code in it.
constexpr std::string_view crash_finding = "crash";

inline std::string_view fault_name(Fault fault) {
  return fault_names.at(static_cast<int>(fault));
}

struct Finding {
  std::string kind;     // One of fault_names.
  std::string owner;    // "debugger", "runtime" or "unknown".
  std::string cause;    // Empty if it fits no known cause.
  std::string variable; // Empty for a finding about a stop or a backtrace.
  std::size_t line = 0;
  bool is_new = false; // Whether it makes the audit red.
  bool operator==(const Finding&) const = default;
};

// The findings among the results of an audit's job, in the order of their lines.
std::vector<Finding> findings_of(const Job& job);

} // namespace cldbg::audit
