// generated-kernels FOLDER COUNT: saves the audit's first generated kernels, and prints their
// names.

#include "lib/base/support/files.hpp"
#include "lib/verify/generate/generator.hpp"

#include <fmt/core.h>
#include <stdexcept>

int main(int count, char** words) try {
  using namespace cldbg;
  if (count != 3)
    throw std::runtime_error("usage: generated-kernels FOLDER COUNT");
  for (std::uint64_t seed = 1; seed <= std::stoull(words[2]); ++seed) {
    const std::string file = fmt::format("{}/seed-{}.cl", words[1], seed);
    write_file(file, generate::source_of(generate::generate_program(seed)));
    fmt::print("{}\n", file);
  }
} catch (const std::exception& failure) {
  std::fprintf(stderr, "%s\n", failure.what());
  return 2;
}
