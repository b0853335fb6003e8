// A user's expression, checked and made ready to be tested at a site of a program. The markers and
// the recorder both compile this code, so a condition means the same on every device.
#pragma once

#include "lib/observe/instrument/outline.hpp"
#include "lib/opencl/source/inspect/parsed_source.hpp"

namespace cldbg::instrument {

struct Condition {
  std::string text; // As the user wrote it.
  Anchor anchor;
};

struct CheckedCondition {
  enum class Verdict { sound, does_not_compile, has_effect };

  Verdict verdict = Verdict::sound;
  std::string cause; // "use of undeclared identifier 'q'", "it assigns to x".
  // If sound: an int expression on one line that gives 0 or 1, to be inserted at the offset.
  std::string code;
  struct Call {
    std::string function;
    std::size_t end; // Of its arguments, in the code.
    bool has_arguments;
  };
  std::vector<Call> calls; // Those of the program's functions.
  bool has_floats = false; // Itself, or possibly in those functions.
  unsigned known_from = 0; // The last of Anchor::known_from among its names.

  // At a "return" above the declaration of one of its variables, it does not hold.
  std::string code_at(unsigned offset) const { return offset >= known_from ? code : "0"; }
};

// Each condition has the macros and the scope of its place, and $global_id(D) and its kin. A sound
// one is a scalar, and changes nothing, even in the functions that it calls. The whole list costs
// one run of the preprocessor and one parse. The results are in its order.
std::vector<CheckedCondition> check_conditions(const ParsedSource& source,
                                               const std::vector<Condition>& conditions);

} // namespace cldbg::instrument
