// The checks that a search adds to the recorder's code. In the build without a log they tell which
// work-items match, and in the one with a log they tell where. This class itself adds none.
#pragma once

#include "lib/observe/instrument/conditions.hpp"
#include "lib/observe/instrument/expression_edits.hpp"
#include "lib/observe/instrument/walk.hpp"
#include "lib/observe/recording/search.hpp"

#include <functional>
#include <memory>

namespace cldbg::instrument {

class SearchChecks {
public:
  virtual ~SearchChecks() = default;

  // What must stand before the program.
  virtual std::string definitions() const { return ""; }
  // The address that the sought bytes are counted from.
  virtual std::string base() const { return "0"; }
  // What the function that has just been walked needs at its start.
  virtual std::string take_declarations() { return ""; }

  // Each of these returns whole statements, or nothing.
  virtual std::string before_declaring(const Variable&, Id /*region*/) { return ""; }
  // For a block, these go inside its closing brace.
  virtual std::string after(const Statement&, const Scope&) { return ""; }

  // Expressions, each after a comma, for the code of SITE at OFFSET. They follow a "reach" entry,
  // and precede a "leave" entry.
  virtual std::string at_site(Id /*site*/, unsigned /*offset*/, const Scope&) { return ""; }
  // The program's functions that the checks call.
  std::set<std::string> callees;

  // For each expression, before its operands.
  virtual void check(const Expression&) {}
  // Expressions, each with a comma after it, to precede the point's entry in the log.
  virtual std::string before_entry(const Point&, const std::string& /*where*/,
                                   std::size_t /*size*/) {
    return "";
  }
};

// For the operation that makes a NaN, or else for the one that makes an infinity.
std::unique_ptr<SearchChecks> float_checks(bool seeks_nan, LogCalls& calls, ExpressionEdits& edits);

// For a write through the kernel's parameter at this place in its list.
std::unique_ptr<SearchChecks> write_checks(CXCursor kernel, unsigned parameter, LogCalls& calls);

using CheckConditions = std::function<std::vector<CheckedCondition>(const std::vector<Condition>&)>;
// For each stop of FUNCTIONS where the condition has a meaning. Throws Error if there is none.
std::unique_ptr<SearchChecks> condition_checks(const std::string& text, const CursorSet& functions,
                                               const CheckConditions& check, LogCalls& calls);

// Throws Error for a condition that could change the results.
std::unique_ptr<SearchChecks>
breakpoint_checks(const std::vector<recording::Breakpoint>& breakpoints,
                  const CheckConditions& check, LogCalls& calls);

} // namespace cldbg::instrument
