// Any text gives known failures that can be served, or an error that names the file and a line.

#include "lib/base/support/text.hpp"
#include "lib/harness/known/records.hpp"

#include <algorithm>
#include <cassert>
#include <cstdint>

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace cldbg;
  try {
    known::Failures failures;
    failures.parse("fuzz.txt", normalize_text({data, data + size}));
    const std::string records =
        format_entries(failures, "a.cl", {"/bin/gdb"}, {"gdb 13.1", "pocl 3.1"});
    assert(std::ranges::count(records, '\n') % 3 == 0);
    assert(records.empty() || format_needs(failures, "a.cl") != "needs\n");
    format_reproducers(failures, {"gdb 13.1"}, 1);
    for (const auto& cause : failures.causes)
      cause.reproducer();
    for (const auto& entry : failures.entries) {
      const known::Texts checks = entry.check.expand();
      assert(checks.open.empty() || checks.contains(checks.open.front()));
    }
  } catch (const Error& refusal) {
    assert(std::string_view(refusal.what()).starts_with("fuzz.txt:"));
  }
  return 0;
}
