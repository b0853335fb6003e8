// cldbg-evaluator.so, through which the extension's core/evaluator.py reaches lib/opencl/clc.
#include "lib/opencl/clc/evaluator.hpp"

namespace cldbg {
namespace {

// Returns the answer, which lasts until the next request; or null, to end the evaluation.
using AskDebugger = const char* (*)(const char* request);

// The debugger knows why.
struct DebuggerRefused {};

// The last request: the result, or why there is none.
std::string outcome_of(std::string_view goal, const char* text, const clc::Debuggee& debuggee) {
  try {
    if (goal == "condition")
      return clc::evaluate_condition(text, debuggee) ? "truth\n1" : "truth\n0";
    const auto evaluate = goal == "type" ? clc::evaluate_type : clc::evaluate;
    return "result\n" + evaluate(text, debuggee).id;
  } catch (const clc::Undefined& undefined) {
    return std::string("undefined\n") + undefined.what();
  } catch (const std::exception& invalid) {
    return std::string("invalid\n") + invalid.what();
  }
}

} // namespace
} // namespace cldbg

// GOAL is "value", "type" or "condition". lib/opencl/clc/debuggee.hpp has the requests.
extern "C" [[gnu::visibility("default")]] void cldbg_evaluate(const char* goal, const char* text,
                                                              cldbg::AskDebugger ask) {
  using namespace cldbg;
  const clc::Debuggee debuggee([ask](const std::string& request) {
    const char* answer = ask(request.c_str());
    if (!answer)
      throw DebuggerRefused{};
    return std::string(answer);
  });
  try {
    ask(outcome_of(goal, text, debuggee).c_str());
  } catch (const DebuggerRefused&) {
  }
}
