#pragma once

#include "lib/harness/known/place.hpp"

#include <map>
#include <memory>
#include <set>
#include <string_view>
#include <vector>

namespace cldbg::known {

// The lists of one file: each name's items, by the line that defines them.
using Lists = std::map<std::string, std::map<std::size_t, std::string>, std::less<>>;

// What "@*" becomes in an open text.
constexpr char any_text = '\0';

// The texts that a pattern stands for.
struct Texts {
  std::set<std::string, std::less<>> exact;
  std::vector<std::string> open; // These hold any_text.

  bool contains(std::string_view text) const;
};

// Text with "@(a,b)", "@list", "@*" and "@@" in it. It is expanded only where it is needed, so a
// line costs nothing in the tests that it does not name.
struct Pattern {
  std::string text;
  Place place; // It sees the lists that are defined above this line.
  std::shared_ptr<const Lists> lists;

  // Throws Error, with the place, for an unknown list or past a limit.
  Texts expand() const;
  bool matches(std::string_view name) const { return expand().contains(name); }
};

} // namespace cldbg::known
