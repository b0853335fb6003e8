// The one reader of a value in the spelling that the DejaGnu library gives every debugger's answer:
// "-1", "{1.5, nan}", "{tag = 97, list = {0, <optimized out>}}".
#pragma once

#include <optional>
#include <string_view>
#include <vector>

namespace cldbg::clc {

// A word, or a list in braces. Members are told by their order, so their names are dropped.
struct ValueNode {
  std::string_view word; // A part of the text that was read. Empty for a list.
  std::vector<ValueNode> items;
  bool is_list = false;
};

// Nothing unless TEXT is one whole value, nested at most 200 deep.
std::optional<ValueNode> parse_value_text(std::string_view text);

} // namespace cldbg::clc
