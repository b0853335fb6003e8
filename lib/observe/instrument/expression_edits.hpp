// Text to put around expressions that the walk has yet to reach. An operand whose value the log
// needs is assigned to a temporary where it stands, so it is still evaluated once, and in its turn.
#pragma once

#include "lib/observe/instrument/log_calls.hpp"

namespace cldbg::instrument {

struct Wrap {
  std::string before, after;
  unsigned kept_outside = 0; // AFTER goes this many characters before the expression's end.
};

// Where an lvalue lies. The texts are valid once it has been evaluated.
struct Location {
  Id region = recording::none; // If it is none, WHERE is an address, and else an offset.
  AddressSpace space = AddressSpace::private_memory;
  std::string where;
  std::vector<Id> lanes; // See Point::lanes.
  std::string text;      // The same lvalue, without side effects.
  bool has_captures = false;
};

class ExpressionEdits {
public:
  explicit ExpressionEdits(LogCalls& calls) : calls_(calls) {}

  // A later wrap goes inside an earlier one.
  void wrap(CXCursor expression, Wrap wrap);
  std::vector<Wrap> take_wraps(CXCursor expression);

  // Each returns text for the expression's value, to be used after its evaluation.
  std::string capture(CXCursor expression, const std::string& type);
  std::string capture_pointer(CXCursor expression);

  // VALUE is the type of the lvalue.
  Location locate(const Lvalue& lvalue, const SourceType& value);

  // Evaluates CALLS after the expression, which keeps its value of this TYPE. It has none if TYPE
  // is empty.
  void follow(CXCursor expression, const std::string& type, const std::string& calls);

private:
  LogCalls& calls_;
  CursorMap<std::vector<Wrap>> wraps_;
};

} // namespace cldbg::instrument
