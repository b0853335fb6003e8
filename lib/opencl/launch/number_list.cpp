#include "lib/opencl/launch/number_list.hpp"

#include "lib/base/support/error.hpp"
#include "lib/base/support/excerpt.hpp"
#include "lib/base/support/text.hpp"

#include <algorithm>
#include <fmt/core.h>
#include <set>

namespace cldbg {
namespace {

constexpr std::string_view between_numbers = " \t\r\f\v,;|{}[]";

// A blank must follow the #, as a spreadsheet writes #N/A or #DIV/0! in place of a number.
std::string_view before_comment(std::string_view line) {
  const auto mark = std::min(line.find('#'), line.size());
  return trim(line.substr(mark, 2)) == "#" ? line.substr(0, mark) : line;
}

// A separator at the end of a line stands before an empty field in a table, and before the next
// line in a list that is wrapped. It is such a list if every line but the last ends so, and the
// lines do not all have the same number of fields.
class Rows {
public:
  void add(std::size_t line, std::size_t numbers, bool ends_in_separator) {
    all_run_on_ &= last_runs_on_;
    last_runs_on_ = ends_in_separator;
    field_counts_.insert(numbers + (ends_in_separator ? 1 : 0));
    if (ends_in_separator && first_open_line_ == 0)
      first_open_line_ = line;
  }

  // The first line whose last field is empty, or 0.
  std::size_t incomplete_line() const {
    return all_run_on_ && field_counts_.size() > 1 ? 0 : first_open_line_;
  }

private:
  bool all_run_on_ = true;
  bool last_runs_on_ = true;
  std::set<std::size_t> field_counts_;
  std::size_t first_open_line_ = 0;
};

bool is_digits(std::string_view text) {
  return !text.empty() && text.find_first_not_of("0123456789") == text.npos;
}

// Whether "LEFT,RIGHT" is one number somewhere: 1,5 or 1.234,5 or 1,234.5, with any sign or
// exponent.
bool may_be_one_number(std::string_view left, std::string_view right, bool is_floating) {
  left.remove_prefix(left.starts_with('-') || left.starts_with('+') ? 1 : 0);
  right = right.substr(0, right.find_first_of("eE"));
  const auto is_group = [](std::string_view text) { return text.size() == 3 && is_digits(text); };
  if (is_digits(left) && left.size() <= 3 && is_group(right.substr(0, right.find('.'))))
    return true;
  const auto groups = split(left, '.');
  return is_floating && is_digits(right) && is_digits(groups[0]) &&
         std::all_of(groups.begin() + 1, groups.end(), is_group);
}

// A comma with no blank beside it parts two numbers, or stands inside one. A file shows that its
// commas are separators by braces, or by one such comma that cannot stand inside a number.
struct BareCommas {
  bool are_separators = false;
  // 10,200,300 is a row of numbers, but nobody writes a row as 2,000,000.
  bool are_chained = false, precede_zeros = false;
  std::size_t first_line = 0;
  std::string first_pair; // "1,5"

  bool are_ambiguous() const {
    return first_line > 0 && !are_separators && (!are_chained || precede_zeros);
  }
};

class ListReader {
public:
  ListReader(const ElementType& type, const std::string& file)
      : type_(type), is_file_(!file.empty()),
        tabs_part_fields_(file.ends_with(".tsv") || file.ends_with(".csv")) {
    // This is how --save writes a pair.
    commas_.are_separators = !is_file_ || (file.ends_with(".csv") && width() == 2);
  }

  const Rows& rows() const { return rows_; }
  const BareCommas& commas() const { return commas_; }

  void read_line(std::string_view line, std::size_t line_number) {
    line = before_comment(line);
    bool has_bare_comma = false;
    bool has_other_gap = false;
    std::string_view previous, previous_gap;
    for (std::size_t numbers = 0;; ++numbers) {
      const bool is_first = numbers == 0;
      const auto gap = line.substr(0, line.find_first_not_of(between_numbers));
      read_braces(gap);
      line.remove_prefix(gap.size());
      if (line.empty()) {
        end_row(line_number, numbers, gap);
        break;
      }
      const auto number = line.substr(0, line.find_first_of(between_numbers));
      if (separators_in(gap) > (is_first ? 0 : 1))
        throw Error(fmt::format("a field before '{}' is empty", excerpt(number)));
      has_bare_comma |= gap == ",";
      has_other_gap |= !is_first && gap.find_first_of(",{}[]") == gap.npos;
      add(number);
      if (gap == ",")
        note_bare_comma(previous, number, previous_gap == ",", line_number);
      previous = number;
      previous_gap = gap;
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

  void note_bare_comma(std::string_view left, std::string_view right, bool follows_another,
                       std::size_t line) {
    commas_.are_separators = commas_.are_separators || !group_starts_.empty() ||
                             !may_be_one_number(left, right, is_floating(type_.leaves[0].scalar));
    commas_.are_chained = commas_.are_chained || follows_another;
    commas_.precede_zeros = commas_.precede_zeros || (right.size() == 3 && right[0] == '0');
    if (commas_.first_line == 0) {
      commas_.first_line = line;
      commas_.first_pair = excerpt(fmt::format("{},{}", left, right));
    }
  }

  std::ptrdiff_t separators_in(std::string_view gap) const {
    const auto marks = std::ranges::count_if(
        gap, [](char letter) { return letter == ',' || letter == ';' || letter == '|'; });
    return marks == 0 && tabs_part_fields_ ? std::ranges::count(gap, '\t') : marks;
  }

  // As in C, a comma may follow the last number in braces, or a closing brace.
  void end_row(std::size_t line_number, std::size_t numbers, std::string_view gap) {
    if (!is_file_ || numbers == 0 || !group_starts_.empty() || gap.find_first_of("}]") != gap.npos)
      return;
    if (separators_in(gap) > 1)
      throw Error("a field at the end of the line is empty");
    rows_.add(line_number, numbers, separators_in(gap) == 1);
  }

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
  bool tabs_part_fields_;
  Rows rows_;
  BareCommas commas_;
  std::string bytes_;
  std::size_t scalars_ = 0;
  std::vector<std::size_t> group_starts_;
};

} // namespace

std::string parse_number_list(std::string_view text, const ElementType& type,
                              const std::string& file) {
  ListReader reader(type, file);
  std::size_t line = 0;
  try {
    do {
      ++line;
      const std::size_t length = std::min(text.find('\n'), text.size());
      reader.read_line(text.substr(0, length), line);
      text.remove_prefix(std::min(length + 1, text.size()));
    } while (!text.empty());
    if (const std::size_t incomplete = reader.rows().incomplete_line()) {
      line = incomplete;
      throw Error("the last field is empty; give its number, or remove the separator before it");
    }
    if (const BareCommas& commas = reader.commas(); commas.are_ambiguous()) {
      line = commas.first_line;
      throw Error(fmt::format("'{}' is ambiguous: the comma may be a decimal comma or a thousands "
                              "separator, or part two numbers. Write one number as 1234.5, and two "
                              "with a blank after the comma",
                              commas.first_pair));
    }
    return reader.finish();
  } catch (const Error& failure) {
    if (file.empty())
      throw;
    throw error_at(file, line, failure.what());
  }
}

} // namespace cldbg
