#include "lib/opencl/clc/value_node.hpp"

#include "lib/base/support/text.hpp"

namespace cldbg::clc {
namespace {

constexpr std::size_t max_value_depth = 200;

// Takes one value off the front of TEXT.
std::optional<ValueNode> take_node(std::string_view& text, std::size_t depth) {
  const std::size_t end = std::min(text.find_first_of("{},=<"), text.size());
  const char mark = end < text.size() ? text[end] : '\0';
  if (depth > max_value_depth)
    return std::nullopt;
  if (mark == '=') {
    text.remove_prefix(end + 1);
    return take_node(text, depth + 1);
  }
  if (mark != '{') {
    const auto word = text.substr(0, mark == '<' ? text.find('>') + 1 : end);
    text.remove_prefix(word.size());
    return ValueNode{trim(word)};
  }
  ValueNode list{.is_list = true};
  text.remove_prefix(end);
  for (char before = '{'; text.starts_with(before); before = ',') {
    text.remove_prefix(1);
    auto item = take_node(text, depth + 1);
    if (!item)
      return std::nullopt;
    list.items.push_back(std::move(*item));
  }
  if (!text.starts_with('}'))
    return std::nullopt;
  text.remove_prefix(1);
  return list;
}

} // namespace

std::optional<ValueNode> parse_value_text(std::string_view text) {
  auto node = take_node(text, 0);
  return text.empty() ? node : std::nullopt;
}

} // namespace cldbg::clc
