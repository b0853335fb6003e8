#include "lib/observe/recording/recording.hpp"

#include <set>
#include <string_view>

namespace cldbg::recording {

Sizes Recording::global_id(std::size_t work_item) const {
  Sizes id = group_origin;
  for (std::size_t dimension = 0; dimension < id.size(); ++dimension) {
    id[dimension] += work_item % group_size[dimension];
    work_item /= group_size[dimension];
  }
  return id;
}

std::optional<std::size_t> Recording::find_work_item(const Sizes& id) const {
  std::size_t work_item = 0;
  for (std::size_t dimension = 3; dimension-- > 0;) {
    const bool is_used = dimension < group_size.size();
    const std::size_t wanted = dimension < id.size() ? id[dimension] : 0;
    const std::size_t origin = is_used ? group_origin[dimension] : 0;
    const std::size_t size = is_used ? group_size[dimension] : 1;
    if (wanted < origin || wanted - origin >= size)
      return std::nullopt;
    work_item = work_item * size + (wanted - origin);
  }
  return work_item;
}

std::vector<Id> variables_at(const Index& index, Id site) {
  std::vector<Id> variables;
  std::set<std::string_view> names;
  for (Id id = index.sites[site].innermost; id != none; id = index.regions[id].outer)
    if (names.insert(index.regions[id].name).second)
      variables.push_back(id);
  return variables;
}

} // namespace cldbg::recording
