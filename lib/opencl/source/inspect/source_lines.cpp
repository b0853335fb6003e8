#include "lib/opencl/source/inspect/source_lines.hpp"

#include "lib/base/support/files.hpp"
#include "lib/base/support/text.hpp"
#include "lib/opencl/clc/scanner.hpp"
#include "lib/opencl/clc/tokens.hpp"
#include "lib/opencl/source/line_directive.hpp"

#include <algorithm>

namespace cldbg {
namespace {

constexpr std::string_view tag_start = "<cldbg line ";

bool is_digit(char letter) {
  return letter >= '0' && letter <= '9';
}

// A line as the preprocessor sees it: it goes on past a backslash, and through a comment.
struct LogicalLine {
  std::string_view text; // With its newline.
  std::string code;      // Without backslashes, and with a space for each comment.

  bool is_directive() const { return trim(code).starts_with('#'); }
  std::string_view after_hash() const { return trim(trim(code).substr(1)); }
};

std::vector<LogicalLine> logical_lines(std::string_view text) {
  std::vector<LogicalLine> lines(1);
  std::size_t start = 0;
  for (clc::Scanner scanner(text); const auto piece = scanner.next();) {
    if (!piece->is_splice())
      lines.back().code += piece->is_code() ? piece->text : " ";
    const std::size_t end = piece->offset + piece->text.size();
    lines.back().text = text.substr(start, end - start);
    if (piece->text == "\n") {
      lines.emplace_back();
      start = end;
    }
  }
  return lines;
}

void add_names(std::string_view code, Names& names) {
  const auto is_plain = [](unsigned char letter) { return letter != '$' && letter < 0x80; };
  clc::for_each_token(code, [&](const clc::SourceToken& token) {
    if (clc::is_identifier(token.text) && std::ranges::all_of(token.text, is_plain))
      names.emplace(token.text);
  });
}

// A line of code that spans several, with each inner line's end as a plain newline.
std::string with_plain_newlines(std::string_view line) {
  std::string result;
  for (clc::Scanner scanner(line); const auto piece = scanner.next();) {
    const std::string_view rest = line.substr(piece->offset + piece->text.size());
    const auto newlines = std::ranges::count(piece->text, '\n');
    const bool is_comment = piece->is_block_comment() && piece->follows_code;
    const bool parts_tokens =
        piece->is_splice() &&
        (result.ends_with(' ') || result.ends_with(';') || rest.starts_with(' '));
    if (newlines > 0 && (is_comment || parts_tokens) && !trim(rest).empty() &&
        !trim(rest).starts_with('#'))
      result.append(newlines, '\n');
    else
      result += piece->text;
  }
  return result;
}

// The value of the string literal that TEXT starts with.
std::string unquoted(std::string_view text) {
  const std::map<char, char> escapes = {{'n', '\n'}, {'t', '\t'}};
  std::string value;
  for (std::size_t at = 1; at < text.size() && text[at] != '"'; ++at) {
    if (text[at] != '\\' || ++at == text.size()) {
      value += text[std::min(at, text.size() - 1)];
    } else if (is_digit(text[at])) {
      char* end = nullptr;
      const std::string digits(text.substr(at, 3));
      value += static_cast<char>(std::strtol(digits.c_str(), &end, 8));
      at += std::max<std::ptrdiff_t>(end - digits.c_str(), 1) - 1;
    } else {
      value += escapes.contains(text[at]) ? escapes.at(text[at]) : text[at];
    }
  }
  return value;
}

std::string real_name(const std::string& file) {
  std::error_code missing;
  const fs::path real = fs::canonical(file, missing);
  return missing ? file : real.string();
}

Origin origin_of(const std::vector<Origin>& origins, std::size_t text_line) {
  const auto after = std::ranges::upper_bound(origins, text_line, {}, &Origin::text_line);
  const Origin& last = after == origins.begin() ? *after : *std::prev(after);
  return {text_line, last.file, last.line + text_line - last.text_line};
}

} // namespace

Names names_in(std::string_view text) {
  Names names;
  add_names(text, names);
  return names;
}

Names names_in_conditions(std::string_view text) {
  Names names;
  for (const LogicalLine& line : logical_lines(text))
    if (line.is_directive() &&
        (line.after_hash().starts_with("if") || line.after_hash().starts_with("elif")))
      add_names(line.code, names);
  return names;
}

std::string SourceLines::prepare(const std::string& file, std::string_view text) {
  std::string result;
  std::size_t next_line = 1;
  for (const LogicalLine& line : logical_lines(text)) {
    const auto newlines = std::ranges::count(line.text, '\n');
    next_line += newlines;
    if (!line.is_directive()) {
      result += newlines > 1 ? with_plain_newlines(line.text) : line.text;
      continue;
    }
    const std::string_view code = line.after_hash();
    // A program that has been preprocessed before has "# 12" for "#line 12".
    if (code.starts_with("line ") || (!code.empty() && is_digit(code[0])))
      result += std::string(std::max<std::ptrdiff_t>(newlines, 1) - 1, '\n') +
                tag_directive(file, is_digit(code[0]) ? code : code.substr(5), next_line);
    else
      result += line.text;
  }
  return result;
}

std::string SourceLines::tag_directive(const std::string& file, std::string_view code,
                                       std::size_t next_line) {
  const std::size_t quote = code.find('"');
  Directive& directive = directives_.emplace_back(Directive{file, next_line});
  if (quote != code.npos)
    directive.name = unquoted(code.substr(quote));
  const std::string_view number = code.substr(0, std::min(quote, code.find("__FILE__")));
  return "#line " + std::string(number) + " \"" + std::string(tag_start) +
         std::to_string(directives_.size() - 1) + ">\"\n";
}

void SourceLines::describe(const std::string& file, const std::string& name,
                           std::vector<Origin> origins) {
  descriptions_[file] = {name, std::move(origins)};
}

SourceLines::OpenFile SourceLines::open(const std::string& file) const {
  OpenFile opened = {file, file, file};
  const auto described = descriptions_.find(fs::path(file).lexically_normal());
  if (described == descriptions_.end()) {
    opened.origins = {{1, real_name(file), 1}};
    return opened;
  }
  opened.claimed_name = described->second.name;
  opened.origins = described->second.origins;
  opened.origins.insert(opened.origins.begin(), {1, opened.claimed_name, 1});
  return opened;
}

// Only a file that exists can be shown, so only then does the directive name the lines.
void SourceLines::apply(const Directive& directive, long claimed_line) {
  OpenFile& file = stack_.back();
  file.shift = static_cast<long>(directive.next_line) - claimed_line;
  file.claimed_name = directive.name.value_or(file.claimed_name);
  std::error_code missing;
  if (directive.name && fs::is_regular_file(*directive.name, missing))
    file.origins.insert(
        std::ranges::upper_bound(file.origins, directive.next_line, {}, &Origin::text_line),
        {directive.next_line, real_name(*directive.name), static_cast<std::size_t>(claimed_line)});
}

bool SourceLines::follow(std::string_view line) {
  const std::size_t quote = line.find('"');
  if (!line.starts_with("# ") || line.size() < 3 || !is_digit(line[2]) || quote == line.npos) {
    ++stack_.back().claimed_line;
    return false;
  }
  const long claimed_line = std::stol(std::string(line.substr(2, quote - 2)));
  const std::string name = unquoted(line.substr(quote));
  const std::string_view flags = line.substr(line.rfind('"') + 1);
  if (stack_.empty() || flags.starts_with(" 1"))
    stack_.push_back(open(name));
  else if (flags.starts_with(" 2") && stack_.size() > 1)
    stack_.pop_back();
  if (name != stack_.back().marker_name && name.starts_with(tag_start)) {
    apply(directives_.at(std::stoul(name.substr(tag_start.size()))), claimed_line);
    after_tag_[name] = stack_.back();
  }
  stack_.back().marker_name = name;
  stack_.back().claimed_line = claimed_line - 1;
  return true;
}

Origin SourceLines::origin() const {
  const OpenFile& file = stack_.back();
  return origin_of(file.origins, std::max(file.claimed_line + file.shift, 1L));
}

std::string SourceLines::without_tags(std::string line) const {
  const OpenFile& file = stack_.back();
  if (file.marker_name == file.claimed_name)
    return line;
  for (std::size_t at = 0; (at = line.find(file.marker_name, at)) != line.npos;) {
    const std::string directive = line_directive(file.claimed_name, 1);
    const std::size_t start = directive.find('"') + 1;
    const std::string name = directive.substr(start, directive.rfind('"') - start);
    line.replace(at, file.marker_name.size(), name);
    at += name.size();
  }
  return line;
}

std::string SourceLines::in_users_terms(const std::string& message) const {
  // "NAME:LINE: error: cause"
  const std::size_t end = std::min(message.find(": error: "), message.find(": fatal error: "));
  const std::size_t colon =
      end == message.npos || end == 0 ? message.npos : message.rfind(':', end - 1);
  if (colon == message.npos || !is_digit(message[colon + 1]))
    return message;
  const std::string name = message.substr(0, colon);
  const OpenFile file = after_tag_.contains(name) ? after_tag_.at(name) : open(name);
  const Origin place =
      origin_of(file.origins, std::max(std::stol(message.substr(colon + 1)) + file.shift, 1L));
  return place.file + ":" + std::to_string(place.line) + message.substr(end);
}

} // namespace cldbg
