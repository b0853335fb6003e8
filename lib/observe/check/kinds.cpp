#include "lib/observe/check/kinds.hpp"

#include "lib/base/support/error.hpp"
#include "lib/base/support/excerpt.hpp"
#include "lib/base/support/files.hpp"
#include "lib/opencl/launch/numbers.hpp"

#include <algorithm>

namespace cldbg::checks {
namespace {

bool names_file(const std::string& given, const std::string& file) {
  std::error_code ignored;
  return file == given || file.ends_with("/" + given) || fs::equivalent(given, file, ignored);
}

} // namespace

Kind kind_named(std::string_view key) {
  std::string known;
  for (const KindNames& names : all_kinds) {
    if (key == names.key)
      return names.kind;
    known += (known.empty() ? "" : ", ") + std::string(names.key);
  }
  throw Error("--allow: '" + excerpt(key) + "' is no kind of finding; the kinds are " + known);
}

Allowances::Allowances(const std::vector<std::string>& words) {
  for (const std::string& word : words) {
    const std::size_t first = word.find(':'), last = word.rfind(':');
    const Kind kind = kind_named(word.substr(0, first));
    if (is_hosts(kind) && first != word.npos) {
      if (last != first || first + 1 == word.size())
        throw Error("--allow: '" + excerpt(word) + "' is not KIND or KIND:NAME");
      allowed_names_.emplace_back(kind, word.substr(first + 1));
      continue;
    }
    SourceLine& place = allowed_.emplace_back(kind, SourceLine()).second;
    if (first == word.npos)
      continue;
    if (last <= first + 1)
      throw Error("--allow: '" + excerpt(word) + "' is not KIND or KIND:FILE:LINE");
    place = {word.substr(first + 1, last - first - 1),
             parse_count(word.substr(last + 1), 1, "--allow")};
  }
}

bool Allowances::allows_all(Kind kind) const {
  return allows(kind, {});
}

bool Allowances::allows(Kind kind, const SourceLine& place) const {
  return std::ranges::any_of(allowed_, [&](const auto& allowed) {
    const SourceLine& given = allowed.second;
    return allowed.first == kind &&
           (given.line == 0 || (given.line == place.line && names_file(given.file, place.file)));
  });
}

bool Allowances::allows_mistake(Kind kind, const std::string& description) const {
  std::string words = " " + description + " ";
  std::ranges::replace_if(
      words, [](char letter) { return letter == '(' || letter == ',' || letter == '"'; }, ' ');
  return allows_all(kind) || std::ranges::any_of(allowed_names_, [&](const auto& allowed) {
           return allowed.first == kind && words.find(" " + allowed.second + " ") != words.npos;
         });
}

} // namespace cldbg::checks
