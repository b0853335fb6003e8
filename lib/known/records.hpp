#pragma once

#include "lib/known/failures.hpp"

// What cldbg-known tells the DejaGnu library, as tab-separated records.
namespace cldbg::known {

// "needs FACT...": which of "debugger" and "runtime" decide what applies to TEST. A test that
// has no known failure needs neither.
std::string format_needs(const Failures& failures, const std::string& test);

// Three records for each entry that applies. The globs are for Tcl's "string match".
//
//   entry  OWNER  CAUSE  always|maybe  ANSWER_GLOB...
//   names  CHECK...
//   globs  CHECK_GLOB...
std::string format_entries(const Failures& failures, const std::string& test,
                           const Programs& programs);

} // namespace cldbg::known
