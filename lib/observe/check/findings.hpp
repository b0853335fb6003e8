// What the device has logged, as faults of the kernel, each once.
#pragma once

#include "lib/observe/check/launch_check.hpp"

namespace cldbg::checks {

struct Culprit {
  SourceLine place;
  Sizes work_item; // Its global id. Empty if the whole group acts, as in an asynchronous copy.
};

struct Finding {
  Kind kind = Kind::invalid_access;
  std::string description; // What the culprit does: "reads out of bounds: ...".
  bool writes = false;
  Culprit culprit;
  std::optional<Culprit> other; // Of a race or a divergence. Without a place, it ends the kernel.
  SourceLine stop;              // The statement at which a debugger can stop in the culprit.
  std::string object; // The variable or buffer; or what tells mistakes of the host's apart.
  std::optional<std::int64_t> index;
};

struct Results {
  std::vector<Finding> findings;
  std::vector<Gap> gaps;
  // Whether work-items were stopped or led astray, so that the buffers' contents mean nothing.
  bool is_spoilt = false;
  bool lacks_writes = false; // For that reason, or because an invalid one was not made.
};

// What ALLOWED accepts is left out.
Results results_of(const Header& header, const LaunchCheck& check, const Allowances& allowed);

// Whether they are of one kind, and at the same line or pair of lines.
bool is_same_fault(const Finding& one, const Finding& other);

struct CheckedLaunch {
  std::string kernel;
  std::size_t number = 0;         // As LaunchFinding::launch (tally.hpp).
  std::vector<std::string> words; // The options that bring "cldbg debug" to this launch.
  Results results;
};

} // namespace cldbg::checks
