#include "lib/launch/number_list.hpp"

#include "lib/support/error.hpp"
#include "lib/support/excerpt.hpp"
#include "lib/support/text.hpp"

#include <algorithm>
#include <fmt/core.h>

namespace cldbg {
namespace {

constexpr std::string_view between_numbers = " \t\r\f\v,;|{}[]";

bool is_delimiter(char letter) {
  return letter == ',' || letter == ';' || letter == '|';
}

// A blank must follow the #, as a spreadsheet writes #N/A or #DIV/0! in place of a number.
std::string_view before_comment(std::string_view line) {
  const auto mark = std::min(line.find('#'), line.size());
  return trim(line.substr(mark, 2)) == "#" ? line.substr(0, mark) : line;
}

class ListReader {
public:
  ListReader(const ElementType& type, bool is_file) : type_(type), is_file_(is_file) {}

  void read_line(std::string_view line) {
    line = before_comment(line);
    bool has_bare_comma = false;
    bool has_other_gap = false;
    for (bool is_first = true;; is_first = false) {
      const auto gap = line.substr(0, line.find_first_not_of(between_numbers));
      read_braces(gap);
      line.remove_prefix(gap.size());
      if (line.empty())
        break;
      const auto number = line.substr(0, line.find_first_of(between_numbers));
      if (std::ranges::count_if(gap, is_delimiter) > (is_first ? 0 : 1))
        throw Error(fmt::format("a field before '{}' is empty", excerpt(number)));
      has_bare_comma |= gap == ",";
      has_other_gap |= !is_first && gap.find_first_of(",{}[]") == gap.npos;
      add(number);
      line.remove_prefix(number.size());
    }
    if (is_file_ && has_bare_comma && has_other_gap)
      throw Error("commas stand inside numbers, or separators are mixed; write 1234.5 with a "
                  "decimal point and no thousands separator");
  }

  std::string finish() {
    if (!group_starts_.empty())
      throw Error("a closing brace is missing");
    if (scalars_ == 0)
      throw Error("there is no number");
    if (scalars_ % width() != 0)
      throw Error(fmt::format("{} takes {} numbers, and {} is not a multiple of that", type_.name,
                              width(), scalars_));
    return std::move(bytes_);
  }

private:
  std::size_t width() const { return type_.leaves.size(); }

  void add(std::string_view number) {
    if (number.size() > 2 && number.starts_with('"') && number.ends_with('"'))
      number = number.substr(1, number.size() - 2);
    if (scalars_ % width() == 0)
      bytes_.resize(bytes_.size() + type_.size);
    const Leaf& leaf = type_.leaves[scalars_++ % width()];
    parse_scalar(leaf.scalar, number, &bytes_[bytes_.size() - type_.size + leaf.offset]);
  }

  // C would fill a short group with zeros. Here that would shift every later number.
  void read_braces(std::string_view gap) {
    for (const char letter : gap) {
      if (letter == '{' || letter == '[')
        group_starts_.push_back(scalars_);
      if (letter != '}' && letter != ']')
        continue;
      if (group_starts_.empty())
        throw Error("a closing brace has no opening one");
      const std::size_t start = group_starts_.back();
      group_starts_.pop_back();
      const bool fits = scalars_ > start && type_.leaves[start % width()].opens > 0 &&
                        type_.leaves[(scalars_ - 1) % width()].closes > 0;
      if (width() > 1 && !fits)
        throw Error(fmt::format("the braces around {} numbers do not fit {}, which is like {}",
                                scalars_ - start, type_.name,
                                excerpt(format_element(type_, std::string(type_.size, 0).data()))));
    }
  }

  const ElementType& type_;
  bool is_file_;
  std::string bytes_;
  std::size_t scalars_ = 0;
  std::vector<std::size_t> group_starts_;
};

} // namespace

std::string parse_number_list(std::string_view text, const ElementType& type,
                              const std::string& file) {
  ListReader reader(type, !file.empty());
  std::size_t line = 0;
  try {
    do {
      ++line;
      const std::size_t length = std::min(text.find('\n'), text.size());
      reader.read_line(text.substr(0, length));
      text.remove_prefix(std::min(length + 1, text.size()));
    } while (!text.empty());
    return reader.finish();
  } catch (const Error& failure) {
    if (file.empty())
      throw;
    throw error_at(file, line, failure.what());
  }
}

} // namespace cldbg
