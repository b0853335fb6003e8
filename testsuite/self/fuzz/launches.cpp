// Any source gives an error or launches: piglit's header, and launch lines.
#include "lib/base/support/error.hpp"
#include "lib/base/support/text.hpp"
#include "lib/opencl/launch/comments.hpp"
#include "lib/opencl/launch/piglit.hpp"

#include <cstdlib>

using namespace cldbg;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view source(reinterpret_cast<const char*>(data), size);
  try {
    if (const auto header = find_piglit_header(source, "x.cl"); header && header->tests.empty())
      std::abort();
  } catch (const Error& failure) {
    if (!std::string_view(failure.what()).starts_with("x.cl:"))
      std::abort();
  }
  try {
    for (const auto& directive : scan_directives(source))
      if (const auto words = split_words(directive.text); split_words(shell_join(words)) != words)
        std::abort();
  } catch (const Error&) {
  }
  return 0;
}
