// Any text reads as a .sum file, whose results survive results.json and equal themselves; and any
// text reads as results.json, or is refused.

#include "lib/base/support/error.hpp"
#include "lib/base/support/utf8.hpp"
#include "lib/harness/results/compare.hpp"
#include "lib/harness/results/json.hpp"
#include "lib/harness/results/sum.hpp"

#include <cassert>

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace cldbg;
  const std::string text(data, data + size);
  Run run{.pairs = {parse_sum(text).pair}};
  run.pairs[0].name = "pair";
  assert(is_printable(format_sum(run, run.pairs[0])));
  assert(compare_runs(run, parse_json(format_json(run, "."), "results.json")).differences.empty());

  const Run half{.pairs = {parse_sum(text.substr(size / 2), "job.exp").pair}};
  assert(half.pairs[0].jobs.size() == 1);
  compare_runs(Run{.pairs = {parse_sum(text, "job.exp").pair}}, half);

  try {
    const Run read = parse_json(text, "results.json");
    compare_runs(read, run);
    format_json(read, ".");
  } catch (const Error&) {
  }
  return 0;
}
