#include "lib/harness/known/pattern.hpp"

#include "lib/base/support/text.hpp"
#include "lib/harness/known/words.hpp"

#include <algorithm>
#include <fmt/core.h>
#include <iterator>
#include <utility>

namespace cldbg::known {
namespace {

constexpr int max_depth = 20;
constexpr std::size_t max_texts = 100'000;
constexpr std::size_t max_work_mib = 256;

using Strings = std::vector<std::string>;

class Expander {
public:
  explicit Expander(const Pattern& pattern) : pattern_(pattern) {}

  Strings expand(std::string_view text, int depth) {
    if (depth > max_depth)
      throw pattern_.place.error(fmt::format("lists are nested more than {} deep", max_depth));
    Strings heads(1);
    for (auto at = text.find('@'); at != text.npos; at = text.find('@')) {
      const auto before = text.substr(0, at);
      text.remove_prefix(at + 1);
      heads = combine(heads, before, take_choices(text, depth));
    }
    return combine(heads, text, Strings(1));
  }

private:
  // TEXT begins after an "@".
  Strings take_choices(std::string_view& text, int depth) {
    if (text.starts_with('@') || text.starts_with('*')) {
      const char letter = text.front() == '*' ? any_text : '@';
      text.remove_prefix(1);
      return {std::string(1, letter)};
    }
    if (const auto end = text.starts_with('(') ? text.find(')') : text.npos; end != text.npos) {
      const auto items = text.substr(1, end - 1);
      text.remove_prefix(end + 1);
      return items.empty() ? Strings() : expand_items(items, depth);
    }
    const auto name = take_span(text, small_letters);
    return name.empty() ? Strings{"@"} : expand_items(list(name), depth);
  }

  Strings expand_items(std::string_view items, int depth) {
    Strings texts;
    for (const auto item : split(items, ',')) {
      std::ranges::move(expand(item, depth + 1), std::back_inserter(texts));
      require_few(texts.size());
    }
    return texts;
  }

  const std::string& list(std::string_view name) const {
    if (const auto found = pattern_.lists->find(name); found != pattern_.lists->end()) {
      const auto later = found->second.upper_bound(pattern_.place.line);
      if (later != found->second.begin())
        return std::prev(later)->second;
    }
    throw pattern_.place.error(fmt::format("there is no list '{}'; write @@ for @", name));
  }

  Strings combine(const Strings& heads, std::string_view middle, const Strings& tails) {
    require_few(heads.size() * tails.size());
    spend(middle.size());
    Strings texts;
    for (const auto& head : heads)
      for (const auto& tail : tails) {
        spend(head.size() + middle.size() + tail.size());
        texts.emplace_back(head).append(middle).append(tail);
      }
    return texts;
  }

  void require_few(std::size_t count) const {
    if (count > max_texts)
      throw pattern_.place.error(
          fmt::format("the pattern stands for more than {} texts", max_texts));
  }

  // Few texts can still be long, or take long to make.
  void spend(std::size_t bytes) {
    constexpr std::size_t cost_of_a_text = 128;
    work_ += cost_of_a_text + bytes;
    if (work_ > max_work_mib << 20)
      throw pattern_.place.error(
          fmt::format("the pattern needs more than {} MiB of text to expand", max_work_mib));
  }

  const Pattern& pattern_;
  std::size_t work_ = 0;
};

bool matches_open(std::string_view open, std::string_view text) {
  const auto pieces = split(open, any_text);
  if (!text.starts_with(pieces.front()))
    return false;
  text.remove_prefix(pieces.front().size());
  for (std::size_t at = 1; at + 1 < pieces.size(); ++at) {
    const auto found = text.find(pieces[at]);
    if (found == text.npos)
      return false;
    text.remove_prefix(found + pieces[at].size());
  }
  return text.ends_with(pieces.back());
}

} // namespace

bool Texts::contains(std::string_view text) const {
  return exact.contains(text) ||
         std::ranges::any_of(open, [&](const auto& each) { return matches_open(each, text); });
}

Texts Pattern::expand() const {
  Texts texts;
  for (auto& each : Expander(*this).expand(text, 0)) {
    if (each.find(any_text) == std::string::npos)
      texts.exact.insert(std::move(each));
    else
      texts.open.push_back(std::move(each));
  }
  return texts;
}

} // namespace cldbg::known
