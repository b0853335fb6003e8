// Any source gives a well-formed plan, or an error that names the file.

#include "lib/base/support/error.hpp"
#include "lib/base/support/text.hpp"
#include "lib/base/support/utf8.hpp"
#include "lib/harness/plan/plan.hpp"

#include <algorithm>
#include <cassert>
#include <cstdint>
#include <set>

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace cldbg;
  const std::string source = normalize_text({data, data + size});
  try {
    const Plan plan = parse_plan("fuzz.cl", source);
    assert(has_directives(source));
    const auto lines = static_cast<std::size_t>(std::ranges::count(source, '\n')) + 1;
    std::set<std::string> names;
    for (const auto& check : plan) {
      assert(check.line >= 1 && check.line <= lines);
      assert(check.name == trim(check.name) && names.insert(check.name).second);
    }
    const std::string text = format_plan(plan);
    assert(is_printable(text) && split(text, '\n').size() == plan.size() + 2);
  } catch (const Error& refusal) {
    assert(std::string_view(refusal.what()).starts_with("fuzz.cl:"));
  }
  return 0;
}
