#include "lib/opencl/dump/specialisation.hpp"

#include "lib/base/support/text.hpp"
#include "lib/opencl/toolchains/runtimes.hpp"

#include <algorithm>
#include <charconv>
#include <fmt/core.h>
#include <utility>

namespace cldbg {
namespace {

constexpr std::size_t small_grid_limit = 65535; // Of PoCL's CPU devices.

Sizes padded(Sizes sizes) {
  sizes.resize(3, 1);
  return sizes;
}

Sizes global_size(const Launch& launch) {
  return padded(launch.global.empty() ? Sizes{default_global_size} : launch.global);
}

Specialisation wanted_by(const Launch& launch) {
  const Sizes global = global_size(launch);
  return {launch.local.empty() ? Sizes() : padded(launch.local),
          std::all_of(launch.offset.begin(), launch.offset.end(), std::logical_not()),
          *std::max_element(global.begin(), global.end()) < small_grid_limit};
}

// Where the launch leaves the group size to the runtime, any that divides the range may be it.
bool fits(const Specialisation& code, const Launch& launch) {
  const Specialisation wanted = wanted_by(launch);
  if (code.group_size.empty() || code.needs_zero_offset != wanted.needs_zero_offset ||
      code.needs_small_grid != wanted.needs_small_grid)
    return false;
  if (!wanted.group_size.empty())
    return code.group_size == wanted.group_size;
  const Sizes global = global_size(launch);
  return std::equal(global.begin(), global.end(), code.group_size.begin(),
                    [](std::size_t range, std::size_t group) { return range % group == 0; });
}

} // namespace

Specialisation specialisation_of(const std::filesystem::path& object) {
  const std::string folder = object.parent_path().filename();
  Specialisation found;
  for (const std::string_view part : split(folder, '-')) {
    std::size_t size = 0;
    std::from_chars(part.data(), part.data() + part.size(), size);
    if (size > 0)
      found.group_size.push_back(size);
    found.needs_zero_offset |= part == "goffs0";
    found.needs_small_grid |= part == "smallgrid";
  }
  return found.group_size.size() == 3 ? found : Specialisation();
}

std::string specialisation_name(const Launch& launch) {
  const auto [size, zero_offset, small_grid] = wanted_by(launch);
  return fmt::format("{}-{}-{}{}{}", size.at(0), size.at(1), size.at(2),
                     zero_offset ? "-goffs0" : "", small_grid ? "-smallgrid" : "");
}

void request_specialisation(const std::string& name) {
  for (const cldbg_traits& traits : runtime_traits())
    if (const char* variable = traits.specialisations_variable) {
      const char* earlier = std::getenv(variable);
      setenv(variable, (earlier ? earlier + ("," + name) : name).c_str(), 1);
    }
}

void assign_launches(DumpedDevice& device, const std::vector<Launch>& launches) {
  for (std::size_t index = 0; index < launches.size(); ++index)
    for (DumpedObject& object : device.objects)
      if (object.kernel.empty() || (object.kernel == launches[index].kernel &&
                                    fits(specialisation_of(object.file), launches[index])))
        object.launches.push_back(index);

  // Some launch made each object. If only one can have, that launch runs no other.
  for (bool narrowed = true; std::exchange(narrowed, false);)
    for (const DumpedObject& certain : device.objects)
      for (DumpedObject& other : device.objects)
        if (certain.launches.size() == 1 && other.launches.size() > 1)
          narrowed |= std::erase(other.launches, certain.launches[0]) > 0;
}

} // namespace cldbg
