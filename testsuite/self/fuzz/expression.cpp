// Any text is an expression that prints back as itself, or is refused. So is any known fault's
// rule.
#include "lib/base/support/error.hpp"
#include "lib/opencl/clc/parser.hpp"
#include "lib/verify/crosscheck/known.hpp"

#include <cstdlib>

using namespace cldbg::crosscheck;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const Variables variables({.fp16 = true, .fp64 = true});
  const Scope scope = [](const std::string& name) {
    const auto variable = variables.find(name);
    return variable ? make_variable(variable) : nullptr;
  };
  const std::string text(data, data + size);
  try {
    if (text.find(" => ") != std::string::npos) {
      cldbg::known::Failures failures;
      failures.parse("fuzz",
                     "cldbg-known-failures 1\ncause: a\nversions: gdb\ncrosscheck: " + text);
      KnownFaults(failures).cause_of(parse_expression("int2_ramp << 33", scope), Aspect::value,
                                     "{0, 0}", Owner::debugger, {"gdb 13.1"});
      return 0;
    }
    const auto expression = parse_expression(text, scope);
    const auto again = parse_expression(expression->text, scope);
    if (again->text != expression->text ||
        (again->is_number() && !same_value(again->value, expression->value)))
      std::abort();
  } catch (const Invalid&) {
    return 0;
  } catch (const cldbg::Error&) {
    return 0;
  }
  return 0;
}
