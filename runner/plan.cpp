// cldbg-plan KERNEL.cl: prints the kernel's checks for the DejaGnu library.

#include "lib/plan/plan.hpp"
#include "lib/support/error.hpp"

#include <cstdio>

int main(int argc, char** argv) {
  try {
    if (argc != 2)
      throw cldbg::Error("usage: cldbg-plan KERNEL.cl");
    const std::string text = cldbg::format_plan(cldbg::read_plan(argv[1]));
    if (std::fwrite(text.data(), text.size(), 1, stdout) != 1 || std::fflush(stdout) != 0)
      throw cldbg::Error("cannot write the plan");
    return cldbg::exit_ok;
  } catch (const std::exception& failure) {
    std::fprintf(stderr, "%s\n", failure.what());
    return cldbg::exit_cannot_run;
  }
}
