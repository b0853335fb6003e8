#include "lib/observe/recording/sought_element.hpp"

#include "lib/base/support/error.hpp"
#include "lib/base/support/excerpt.hpp"
#include "lib/base/support/text.hpp"
#include "lib/observe/recording/recording.hpp"
#include "lib/opencl/launch/binding.hpp"
#include "lib/opencl/launch/numbers.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace cldbg::recording {
namespace {

std::uint64_t packed_coordinates(const Sizes& shape, std::uint64_t index) {
  std::uint64_t packed = 0;
  unsigned shift = 0;
  for (std::size_t at = 0; at < shape.size(); shift += coordinate_bits.at(at++)) {
    const std::size_t size = shape[at];
    packed |= index % size << shift;
    index /= size;
  }
  return packed;
}

} // namespace

SoughtElement find_element(const std::string& text, const SourceFunction& kernel,
                           const MemoryOfParameter& memory_of) {
  const std::string what = "--wrote '" + excerpt(text) + "'";
  const std::size_t open = text.find('['), close = text.find(']', open);
  if (close == text.npos)
    throw Error(what + ": name an element as in 'out[3]'");
  const std::string name(trim(text.substr(0, open))), member(trim(text.substr(close + 1)));
  const std::size_t parameter = named_parameter(kernel, name, what);
  const std::optional<SoughtMemory> memory = memory_of(parameter);
  if (!memory)
    throw Error(fmt::format("{}: {} is not a __global buffer or an image", what, name));

  const ElementType& type = memory->type;
  const std::size_t index = parse_count(trim(text.substr(open + 1, close - open - 1)), 0, what);
  if (index >= memory->bytes / type.size)
    throw Error(
        fmt::format("{}: the last element is {}[{}]", what, name, memory->bytes / type.size - 1));
  std::size_t begin = type.size, end = 0;
  for (const Leaf& leaf : type.leaves)
    if (leaf.path == member || leaf.path.starts_with(member + ".") ||
        leaf.path.starts_with(member + "[")) {
      begin = std::min(begin, leaf.offset);
      end = std::max(end, leaf.offset + size_of(leaf.scalar));
    }
  if (end == 0)
    throw Error(fmt::format("{}: {} has no part '{}'", what, type.name, excerpt(member)));
  if (!memory->image_sizes.empty())
    return {parameter, packed_coordinates(memory->image_sizes, index), 1};
  return {parameter, index * type.size + begin, end - begin};
}

} // namespace cldbg::recording
