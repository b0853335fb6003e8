// cldbg-plan KERNEL.cl: prints the kernel's checks for the DejaGnu library.
// cldbg-plan --scope LINE KERNEL.cl: prints the names that are in scope at that line.

#include "lib/harness/plan/plan.hpp"

#include "lib/base/support/error.hpp"
#include "lib/base/support/files.hpp"
#include "lib/base/support/records.hpp"
#include "lib/harness/plan/scope.hpp"
#include "lib/opencl/launch/kernel_file.hpp"
#include "lib/opencl/launch/numbers.hpp"

#include <cstdio>

namespace cldbg {
namespace {

std::string answer(const std::vector<std::string>& words) {
  if (words.size() == 1)
    return format_plan(read_plan(words[0]));
  if (words.size() != 3 || words[0] != "--scope")
    throw Error("usage: cldbg-plan [--scope LINE] KERNEL.cl");
  const auto names =
      names_in_scope(read_text(words[2], max_source_bytes), parse_count(words[1], 1, "--scope"));
  return format_record({names.begin(), names.end()});
}

} // namespace
} // namespace cldbg

int main(int argc, char** argv) {
  try {
    const std::string text = cldbg::answer({argv + 1, argv + argc});
    if (std::fwrite(text.data(), text.size(), 1, stdout) != 1 || std::fflush(stdout) != 0)
      throw cldbg::Error("cannot write the plan");
    return cldbg::exit_ok;
  } catch (const std::exception& failure) {
    std::fprintf(stderr, "%s\n", failure.what());
    return cldbg::exit_cannot_run;
  }
}
