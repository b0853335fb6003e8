#include "lib/opencl/binary/ptx.hpp"

#include "lib/opencl/binary/byte_reader.hpp"

#include <algorithm>
#include <charconv>
#include <filesystem>

namespace cldbg {
namespace {

constexpr std::string_view blanks = " \t\r\n";
constexpr std::string_view word_ends = " \t\r\n(){}[],;/\"";

// Words, strings with their quotes, and single marks. Comments are passed over.
class Tokens {
public:
  explicit Tokens(std::string_view text) : text_(text) {}

  // Empty at the end.
  std::string_view next() {
    skip_blanks_and_comments();
    const std::size_t start = at_;
    if (start == text_.size())
      return {};
    move_to(text_[start] == '"' ? end_of_string()
                                : std::max(text_.find_first_of(word_ends, start), start + 1));
    return text_.substr(start, at_ - start);
  }

  std::string_view peek() const { return Tokens(*this).next(); }

  std::uint64_t number() {
    const std::string_view word = next();
    std::uint64_t value = 0;
    if (std::from_chars(word.data(), word.data() + word.size(), value).ec != std::errc())
      throw damaged("line " + std::to_string(line_ + 1) + " of the PTX lacks a number");
    return value;
  }

  std::size_t offset() const { return at_; }
  std::size_t line() const { return line_; }

private:
  void move_to(std::size_t end) {
    end = std::min(end, text_.size());
    line_ += std::count(text_.begin() + at_, text_.begin() + end, '\n');
    at_ = end;
  }

  void skip_blanks_and_comments() {
    for (;;) {
      move_to(text_.find_first_not_of(blanks, at_));
      const std::string_view opening = text_.substr(at_, 2);
      if (opening == "//")
        move_to(text_.find('\n', at_));
      else if (opening == "/*")
        move_to(std::min(text_.find("*/", at_ + 2), text_.size()) + 2);
      else
        return;
    }
  }

  std::size_t end_of_string() const {
    std::size_t end = at_ + 1;
    while (end < text_.size() && text_[end] != '"')
      end += text_[end] == '\\' ? 2 : 1;
    return end + 1;
  }

  std::string_view text_;
  std::size_t at_ = 0;
  std::size_t line_ = 0;
};

// Bytes outside ASCII are written as three octal digits.
std::string unquote(std::string_view quoted) {
  if (quoted.size() < 2 || !quoted.starts_with('"') || !quoted.ends_with('"'))
    throw damaged("a .file directive of the PTX lacks its name");
  std::string text;
  for (std::string_view rest = quoted.substr(1, quoted.size() - 2); !rest.empty();) {
    std::size_t used = 1;
    auto byte = static_cast<unsigned char>(rest[0]);
    if (byte == '\\' && rest.size() > 1) {
      const char* digits = rest.data() + 1;
      const auto octal =
          std::from_chars(digits, digits + std::min<std::size_t>(3, rest.size() - 1), byte, 8);
      used = octal.ec == std::errc() ? octal.ptr - rest.data() : 2;
      byte = octal.ec == std::errc() ? byte : rest[1];
    }
    text += static_cast<char>(byte);
    rest.remove_prefix(used);
  }
  return text;
}

// ".param .u64 .ptr .global .align 4 NAME" or ".param .align 16 .b8 NAME[32]". PTX keeps neither
// the source's names nor its types.
KernelArgument read_parameter(Tokens& tokens) {
  KernelArgument argument{.address_space = "private"};
  for (std::string_view word; (word = tokens.peek()) != "," && word != ")" && !word.empty();) {
    tokens.next();
    if (word == ".align")
      tokens.next();
    else if (word == ".global" || word == ".const" || word == ".shared")
      argument.address_space = word == ".global"  ? "global"
                               : word == ".const" ? "constant"
                                                  : "local";
    else if (word == "[")
      argument.type += "[" + std::to_string(tokens.number()) + "]";
    else if (word.starts_with('.') && word != ".param" && word != ".ptr")
      argument.type = shown(word);
    else if (!word.starts_with('.') && word != "]")
      argument.name = shown(word);
  }
  return argument;
}

KernelFacts read_entry(Tokens& tokens) {
  KernelFacts kernel{.name = shown(tokens.next()), .arguments = std::vector<KernelArgument>()};
  if (tokens.peek() != "(")
    return kernel;
  while (tokens.next() != ")" && !tokens.peek().empty())
    if (tokens.peek() != ")") {
      check_count(kernel.arguments->size() + 1, "arguments");
      kernel.arguments->push_back(read_parameter(tokens));
    }
  return kernel;
}

GroupSize read_group_size(Tokens& tokens) {
  GroupSize size = {tokens.number(), 1, 1};
  for (std::size_t axis = 1; axis < size.size() && tokens.peek() == ","; ++axis) {
    tokens.next();
    size[axis] = tokens.number();
  }
  return size;
}

} // namespace

bool is_ptx(std::string_view bytes) {
  return Tokens(bytes).next() == ".version";
}

PtxModule read_ptx(std::string_view text) {
  PtxModule module;
  Tokens tokens(text);
  std::optional<KernelFacts> entry; // The kernel that is being read, from entry_start on.
  std::size_t entry_start = 0, depth = 0;
  bool has_target = false;
  for (std::string_view word; !(word = tokens.next()).empty();) {
    if (word == ".version") {
      module.version = shown(tokens.next());
    } else if (word == ".target") {
      has_target = true;
    } else if (word == ".file") {
      const std::uint64_t index = tokens.number();
      module.files[index] = unquote(tokens.next());
      if (tokens.peek().starts_with('"')) // Clang writes the folder and the name apart.
        module.files[index] = std::filesystem::path(module.files[index]) / unquote(tokens.next());
    } else if (word == ".loc") {
      module.locations.push_back({tokens.line(), tokens.number(), tokens.number()});
    } else if (word == ".entry") {
      entry_start = tokens.offset() - word.size();
      entry = read_entry(tokens);
    } else if (word == ".reqntid" && entry) {
      entry->required_group_size = read_group_size(tokens);
    } else if (word == ";" && depth == 0) {
      entry.reset(); // Only declared here.
    } else if (word == "{") {
      ++depth;
    } else if (word == "}") {
      if (depth == 0)
        throw damaged("line " + std::to_string(tokens.line() + 1) + " of the PTX closes nothing");
      if (--depth == 0 && entry) {
        entry->code_size = tokens.offset() - entry_start;
        check_count(module.kernels.size() + 1, "kernels");
        module.kernels.push_back(*entry);
        entry.reset();
      }
    }
  }
  if (depth > 0 || entry || !has_target)
    throw damaged(has_target ? "the PTX ends inside a function" : "the PTX names no target");
  return module;
}

} // namespace cldbg
