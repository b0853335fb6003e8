#pragma once

#include "lib/harness/known/failures.hpp"

// What cldbg-known tells the DejaGnu library, as tab-separated records.
namespace cldbg::known {

// "needs FACT...": which of "debugger" and "runtime" decide what applies to TEST. A test that
// has no known failure needs neither.
std::string format_needs(const Failures& failures, const std::string& test);

// Three records for each entry that applies. The globs are for Tcl's "string match".
//
//   entry  OWNER  CAUSE  always|maybe|fixed  ANSWER_GLOB...
//   names  CHECK...
//   globs  CHECK_GLOB...
std::string format_entries(const Failures& failures, const std::string& test,
                           const Subject& subject, const Programs& programs);

// The reproducers that hold for PROGRAMS and have groups of this size. They share one kernel, whose
// stops are numbered from 1. STOP is 0 for a command that needs no program. A kernel that
// cannot be loaded or is audited has a source of its own.
//
//   kernel  SOURCE
//   try     PLACE  CAUSE  STOP  COMMAND  RIGHT  WRONG_GLOB...
//   c-try   PLACE  CAUSE  COMMAND  WRONG_GLOB...
//   launch  PLACE  CAUSE  SOURCE  SETTINGS  OUTPUT_GLOB...
//   audit   PLACE  CAUSE  SOURCE  OPTION  CHECK  HIT  RIGHT  WRONG_GLOB...
std::string format_reproducers(const Failures& failures, const Programs& programs, int local_size);

} // namespace cldbg::known
