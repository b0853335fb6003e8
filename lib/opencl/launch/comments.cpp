#include "lib/opencl/launch/comments.hpp"

#include "lib/base/support/text.hpp"
#include "lib/opencl/clc/scanner.hpp"

#include <algorithm>
#include <utility>

namespace cldbg {
namespace {

constexpr std::string_view marker = "cldbg:";

std::string comment_text(std::string_view comment) {
  std::string text;
  for (auto line : split(comment, '\n')) {
    const bool continued = line.ends_with('\\') && line.end() != comment.end();
    line = trim(line.substr(0, line.size() - continued));
    line = trim(line.substr(std::min(line.find_first_not_of('/'), line.size())));
    text.append(text.empty() ? "" : " ").append(line);
  }
  return text;
}

} // namespace

std::vector<Directive> scan_directives(std::string_view source) {
  std::vector<Directive> directives;
  bool follows_directive = false;
  for (clc::Scanner scanner(source); const auto piece = scanner.next();) {
    if (piece->is_code() && !trim(piece->text).empty())
      follows_directive = false;
    if (!piece->is_line_comment())
      continue;
    const std::string text = comment_text(piece->text);
    if (!text.starts_with(marker)) {
      if (!text.empty() && std::exchange(follows_directive, false)) {
        directives.back().next_comment = text;
        directives.back().next_comment_line = piece->line;
      }
      continue;
    }
    follows_directive = true;
    const auto rest = trim(std::string_view(text).substr(marker.size()));
    const auto verb = rest.substr(0, rest.find_first_of(" \t"));
    directives.push_back({piece->line, std::string(verb),
                          std::string(trim(rest.substr(verb.size()))), piece->follows_code});
  }
  return directives;
}

} // namespace cldbg
