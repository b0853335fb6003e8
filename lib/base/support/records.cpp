#include "lib/base/support/records.hpp"

namespace cldbg {
namespace {

constexpr std::string_view special = "\\\t\n\r";
constexpr std::string_view spelling = "\\tnr";

} // namespace

std::string format_record(const std::vector<std::string>& fields) {
  std::string line;
  for (const auto& field : fields) {
    if (&field != fields.data())
      line += '\t';
    for (const char letter : field) {
      const auto at = special.find(letter);
      if (at == std::string_view::npos)
        line += letter;
      else
        line += {'\\', spelling[at]};
    }
  }
  return line + '\n';
}

std::vector<std::string> parse_record(std::string_view line) {
  std::vector<std::string> fields(1);
  for (std::size_t at = 0; at < line.size(); ++at) {
    if (line[at] == '\t')
      fields.emplace_back();
    else if (line[at] == '\\' && at + 1 < line.size() && spelling.find(line[at + 1]) != line.npos)
      fields.back() += special[spelling.find(line[++at])];
    else
      fields.back() += line[at];
  }
  return fields;
}

} // namespace cldbg
