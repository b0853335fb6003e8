#pragma once

#include "lib/verify/doctor/diagnosis.hpp"

namespace cldbg {

struct SurveyRequest {
  std::vector<std::string> runtimes; // Empty for all, and so for debuggers.
  std::vector<std::string> debuggers;
  std::vector<std::string>
      boards;          // If nothing at all is named, those that are installed are tried.
  DeviceChoice device; // Without its runtime.
  Seconds timeout;     // For each program that is tried.
};

// Finds what is installed, and tries it. Throws Error only for a name that is unknown.
Diagnosis survey(const SurveyRequest& request);

} // namespace cldbg
