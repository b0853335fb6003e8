// Any .npy file is refused, or read without a step outside it.
#include "lib/opencl/launch/npy.hpp"
#include "lib/base/support/error.hpp"
#include "testsuite/self/unit/launch_types.hpp"

#include <cstdlib>

using namespace cldbg;

namespace {

void read_all(const std::string& file, const ElementType& type) {
  const auto read = [&](std::size_t offset, std::size_t size, char* place) {
    if (offset > file.size() || file.copy(place, size, offset) != size)
      std::abort();
  };
  try {
    const Values values = read_npy("x.npy", file.size(), read, type);
    std::string bytes(values.bytes(), '\0');
    values.write(values.count - 1, 1, bytes.data());
    values.write_all(bytes.data());
  } catch (const Error&) {
  }
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const auto types = sample_types();
  if (size == 0)
    return 0;
  const ElementType type = *element_type(types[data[0] % types.size()]);
  const std::string rest(reinterpret_cast<const char*>(data) + 1, size - 1);
  read_all(rest, type);
  // The same as a header of the right length, so that changes to it get past the first checks.
  std::string start("\x93NUMPY\1\0..", 10);
  store(&start[8], static_cast<std::uint16_t>(rest.find('\n') + 1));
  read_all(start + rest, type);
  return 0;
}
