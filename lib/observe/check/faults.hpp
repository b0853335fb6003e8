// A fault is a finding that can crash a launch or keep it from ending: an invalid access, an
// endless loop or a divergent barrier. "cldbg record" looks for these.
#pragma once

#include "lib/observe/check/kinds.hpp"

namespace cldbg::checks {

constexpr Kind fault_kinds[] = {Kind::invalid_access, Kind::divergence, Kind::endless_loop};

// ALLOWED, as Allowances takes it, with every kind that is no fault.
inline std::vector<std::string> allowed_beside_faults(std::vector<std::string> allowed) {
  for (const KindNames& names : all_kinds)
    if (names.kind == Kind::race || names.kind == Kind::uninitialised || is_warning(names.kind))
      allowed.emplace_back(names.key);
  return allowed;
}

} // namespace cldbg::checks
