#include "lib/opencl/launch/work_item.hpp"

#include "lib/base/support/error.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace cldbg {
namespace {

bool holds(const Launch& launch, const Sizes& work_item) {
  const Sizes global = launch.global.empty() ? Sizes{default_global_size} : launch.global;
  const auto at = [](const Sizes& sizes, std::size_t index, std::size_t otherwise) {
    return index < sizes.size() ? sizes[index] : otherwise;
  };
  for (std::size_t index = 0; index < 3; ++index) {
    const std::size_t id = at(work_item, index, 0);
    const std::size_t first = at(launch.offset, index, 0);
    if (id < first || id - first >= at(global, index, 1))
      return false;
  }
  return true;
}

} // namespace

void check_work_item(const Sizes& work_item, const std::vector<Launch>& launches) {
  if (work_item.empty() ||
      std::ranges::any_of(launches, [&](const Launch& it) { return holds(it, work_item); }))
    return;
  const Launch& launch = launches.front();
  throw Error(fmt::format(
      "work-item {} is outside the launch: its global size is {}{}", format_sizes(work_item),
      launch.global.empty() ? std::to_string(default_global_size) : format_sizes(launch.global),
      launch.offset.empty() ? "" : ", from offset " + format_sizes(launch.offset)));
}

} // namespace cldbg
