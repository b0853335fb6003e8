// Oclgrind's messages as faults of the kernel, each once.
#pragma once

#include "lib/observe/check/log.hpp"

namespace cldbg::checks {

enum class Kind { invalid_access, race, uninitialised, divergence };
constexpr Kind all_kinds[] = {Kind::invalid_access, Kind::race, Kind::uninitialised,
                              Kind::divergence};

Kind kind_of(const Message& message);

struct Culprit {
  SourceLine place;
  Sizes work_item; // Its global id. Empty if the whole group acts, as in an asynchronous copy.
};

struct Finding {
  Kind kind = Kind::invalid_access;
  std::string description; // What the culprit does: "reads out of bounds: ...".
  Culprit culprit;
  std::optional<Culprit> other; // Of a race or a divergence. Without a place, it ends the kernel.
  SourceLine stop;              // The statement at which a debugger can stop in the culprit.
  std::string kernel;
  std::size_t launch = 0; // As LoggedLaunch::number.
  std::vector<std::string> launch_words;
};

struct Findings {
  std::vector<Finding> list;
  // Whether reports of uninitialised values were left out, as another finding may explain them.
  bool has_doubtful_values = false;
};

Findings findings_in(const Log& log);

} // namespace cldbg::checks
