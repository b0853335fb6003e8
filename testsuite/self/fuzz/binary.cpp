// The container readers either refuse a binary, or give members that lie inside it and are safe
// to write out.
#include "lib/base/support/error.hpp"
#include "lib/opencl/binary/container.hpp"

#include <cstdlib>
#include <filesystem>

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view bytes(reinterpret_cast<const char*>(data), size);
  try {
    std::size_t total = 0;
    for (const cldbg::Member& member : cldbg::read_container(bytes).members) {
      const auto place = (std::filesystem::path("/folder") / member.path).lexically_normal();
      const bool inside = member.content.empty() || (member.content.begin() >= bytes.begin() &&
                                                     member.content.end() <= bytes.end());
      total += member.content.size();
      if (!inside || total > size || !place.string().starts_with("/folder/") ||
          !place.has_filename())
        std::abort();
    }
  } catch (const cldbg::Error&) {
  }
  return 0;
}
