#include "lib/support/records.hpp"

#include <string_view>

namespace cldbg {

std::string format_record(const std::vector<std::string>& fields) {
  constexpr std::string_view special = "\\\t\n\r";
  constexpr std::string_view spelling = "\\tnr";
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

} // namespace cldbg
