#include "lib/base/support/records.hpp"
#include "lib/harness/plan/plan.hpp"

namespace cldbg {

std::string format_plan(const Plan& plan) {
  std::string text = format_record({"cldbg-plan", "1"});
  for (const auto& check : plan) {
    std::vector<std::string> fields = {check.kind, std::to_string(check.line), check.name};
    fields.insert(fields.end(), check.fields.begin(), check.fields.end());
    text += format_record(fields);
  }
  return text;
}

} // namespace cldbg
