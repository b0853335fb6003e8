#include "lib/debug/skeleton/results.hpp"

#include "lib/observe/recording/layout.hpp"

namespace cldbg::skeleton {
namespace {

constexpr std::size_t register_size = 8;

struct Scalars {
  bool starts_with_integer = false;
  bool is_misaligned = false;

  void add(const SourceType& type, std::size_t offset) {
    if (recording::has_elements(type)) {
      for (std::size_t at = 0; at < type.count && type.parts[0].size > 0; ++at)
        add(type.parts[0], offset + at * type.parts[0].size);
      return;
    }
    for (const SourceType& member : type.parts)
      add(member, offset + member.member_offset);
    if (!type.parts.empty() || type.size == 0)
      return;
    const auto scalar = recording::scalar_of(type);
    starts_with_integer |= offset < register_size && !(scalar && is_floating(*scalar));
    is_misaligned |= offset % type.size != 0;
  }
};

} // namespace

Passing passing_of(const SourceType& type) {
  if (type.size > 2 * register_size)
    return Passing::in_memory;
  Scalars scalars;
  scalars.add(type, 0);
  if (scalars.is_misaligned)
    return Passing::in_memory;
  return scalars.starts_with_integer ? Passing::integer_first : Passing::floating_first;
}

} // namespace cldbg::skeleton
