#include "lib/harness/known/page.hpp"

#include "lib/base/support/text.hpp"

#include <fmt/ranges.h>

namespace cldbg::known {
namespace {

constexpr std::size_t page_width = 110;
constexpr std::array<std::string_view, kinds.size()> headings = {
    "Wrong answers", "Crashes", "Missing features", "Deliberate differences"};

std::string owner_of(const Cause& cause) {
  return owner_name(cause.owner.value_or(Owner::debugger));
}

std::string table_row(const Cause& cause) {
  std::string anchor = cause.id;
  std::erase(anchor, '/');
  return fmt::format("| [{}](#{}) | {} | {} | {} |\n", cause.id, anchor, owner_of(cause),
                     cause.is_particular_to_opencl.value_or(true) ? "yes" : "no",
                     cause.mend.empty() ? "no" : "yes");
}

std::string description(const Cause& cause) {
  std::string paragraph = cause.explanation;
  if (!cause.sections.empty())
    paragraph += fmt::format(" See {}.", fmt::join(cause.sections, "; "));
  if (!cause.upstream.empty())
    paragraph += fmt::format(" It has been reported as {}.", cause.upstream);
  std::string text = fmt::format("\n### {}\n\n{}", cause.id, wrapped(paragraph, page_width));
  if (!cause.mend.empty())
    text += "\n" + wrapped("The mend: " + cause.mend, page_width);
  if (!cause.reproducer().empty())
    text += "\n```\n" + cause.reproducer() + "```\n";
  return text;
}

} // namespace

std::string wrapped(std::string_view paragraph, std::size_t width) {
  std::string text;
  std::size_t column = 0;
  for (const auto word : split(paragraph, ' ')) {
    const bool fits = column + 1 + word.size() <= width;
    if (column > 0)
      text += fits ? ' ' : '\n';
    column = (fits ? column + 1 : 0) + word.size();
    text += word;
  }
  return text + '\n';
}

std::string format_page(const Failures& failures) {
  std::string text;
  for (std::size_t at = 0; at < kinds.size(); ++at) {
    std::string rows, descriptions;
    for (const Cause& cause : failures.causes)
      if (cause.kind == kinds[at]) {
        rows += table_row(cause);
        descriptions += description(cause);
      }
    text += fmt::format("\n## {}\n\n| Cause | Owner | Particular to OpenCL | Proved by a mend |\n"
                        "|---|---|---|---|\n{}{}",
                        headings[at], rows, descriptions);
  }
  return text;
}

} // namespace cldbg::known
