#include "lib/observe/layer/binaries.hpp"

#include "lib/observe/layer/guest.hpp"

#include <algorithm>
#include <cstdlib>

namespace cldbg::layer {

std::size_t digest_of_binary(const unsigned char* bytes, std::size_t size) {
  return std::hash<std::string_view>{}({reinterpret_cast<const char*>(bytes), bytes ? size : 0});
}

std::vector<std::size_t> digests_of_binaries(cl_program program, const void* value) {
  const auto* binaries = static_cast<const unsigned char* const*>(value);
  const auto sizes = ask_list<std::size_t>(next.clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES);
  std::vector<std::size_t> digests;
  for (std::size_t at = 0; at < sizes.size(); ++at)
    if (binaries[at] && sizes[at] > 0)
      digests.push_back(digest_of_binary(binaries[at], sizes[at]));
  return digests;
}

bool refuses_binaries() {
  return std::getenv(refuse_binaries_variable) != nullptr;
}

cl_program refuse_binaries(cl_uint count, cl_int* statuses, cl_int* code) {
  if (statuses)
    std::fill_n(statuses, count, CL_INVALID_BINARY);
  if (code)
    *code = CL_INVALID_BINARY;
  return nullptr;
}

} // namespace cldbg::layer
