// A user's expression, checked and made ready to be tested before a statement of a program.
#pragma once

#include "lib/opencl/source/inspect/parsed_source.hpp"

namespace cldbg::instrument {

struct Condition {
  std::string text; // As the user wrote it.
  // A Statement's span.begin and is_in_block. A block's closing brace is a place in that block.
  unsigned offset = 0;
  bool is_in_block = true;
};

struct CheckedCondition {
  enum class Verdict { sound, does_not_compile, has_effect };

  Verdict verdict = Verdict::sound;
  std::string cause; // "use of undeclared identifier 'q'", "it assigns to x".
  // If sound: an int expression on one line that gives 0 or 1, to be inserted at the offset.
  std::string code;
  bool calls_own_function = false;
};

// Each condition has the macros and the scope of its place, and $global_id(D) and its kin. A sound
// one is a scalar, and changes nothing, even in the functions that it calls. The whole list costs
// one run of the preprocessor and one parse. The results are in its order.
std::vector<CheckedCondition> check_conditions(const ParsedSource& source,
                                               const std::vector<Condition>& conditions);

} // namespace cldbg::instrument
