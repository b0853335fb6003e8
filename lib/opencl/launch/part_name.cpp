#include "lib/opencl/launch/part_name.hpp"

#include <fmt/core.h>

namespace cldbg {

std::string format_part(const SourceType& whole, std::size_t index) {
  if (whole.kind == SourceType::Kind::array)
    return fmt::format("[{}]", index);
  if (whole.kind == SourceType::Kind::vector)
    return whole.count <= 4 ? fmt::format(".{}", "xyzw"[index]) : fmt::format(".s{:x}", index);
  const std::string& name = whole.parts[index].member_name;
  return name.empty() ? "" : "." + name;
}

} // namespace cldbg
