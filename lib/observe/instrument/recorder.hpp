#pragma once

#include "lib/observe/instrument/emitted.hpp"
#include "lib/observe/instrument/search_checks.hpp"
#include "lib/observe/recording/log_plan.hpp"

namespace cldbg::instrument {

struct RecorderSettings {
  recording::LogRequest request;
  Dialect dialect;
  std::string definitions; // As in recording::Program.
  CheckConditions check_conditions;
};

// The program with the recorder's calls, and what those need before and after it.
struct RecorderText {
  std::string before, program, after;
};

// The program in which the kernel, and each function that it reaches, logs what it does. The kernel
// gets the log's buffer as a further, last parameter. The index is a LogPlan
// (lib/observe/recording/log_plan.hpp). Throws Error, with file and line, for what cannot be
// recorded.
Emitted emit_recorder(const TranslationUnit& unit, const RecorderSettings& settings);

} // namespace cldbg::instrument
