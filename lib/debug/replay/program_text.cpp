#include "lib/debug/replay/program_text.hpp"

#include <algorithm>
#include <cctype>
#include <set>

namespace cldbg::replay {
namespace {

using WordSet = std::set<std::string_view>;

constexpr int deepest_statement = 1000;

// The skeleton has one address space.
const WordSet address_spaces = {"__global", "global",    "__local", "local",    "__constant",
                                "constant", "__private", "private", "__generic"};
const WordSet function_specifiers = {"static", "extern",   "inline",    "__inline",
                                     "kernel", "__kernel", "__inline__"};
const WordSet refused_words = {"asm",      "__asm",         "__asm__",      "_Pragma",
                               "__FILE__", "__FILE_NAME__", "__BASE_FILE__"};

bool is_word_letter(char letter) {
  const auto byte = static_cast<unsigned char>(letter);
  return std::isalnum(byte) || letter == '_' || letter == '$' || byte >= 0x80;
}

// TEXT starts with a token, a directive or a blank.
std::size_t token_size(std::string_view text) {
  std::size_t size = 1;
  if (text[0] == '#')
    return std::min(text.find('\n'), text.size());
  if (text[0] == '"' || text[0] == '\'') {
    while (size < text.size() && text[size] != text[0] && text[size] != '\n')
      size += text[size] == '\\' ? 2 : 1;
    return std::min(size + 1, text.size());
  }
  if (is_word_letter(text[0]))
    return std::ranges::find_if_not(text, is_word_letter) - text.begin();
  for (const std::string_view pair : {"<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "->"})
    if (text.starts_with(pair))
      return pair.size();
  return size;
}

bool is_harmless(std::string_view token) {
  if (is_word_letter(token[0]))
    return !refused_words.contains(token);
  if (token[0] == '\'')
    return token.size() > 2 && token.back() == '\'' &&
           std::ranges::all_of(token, [](unsigned char letter) { return std::isprint(letter); });
  return std::string_view("()[]{}<>=!&|-+*/%^~?:;,.").find(token[0]) != token.npos;
}

std::string pack_pragma(std::string_view directive) {
  const std::string code = ProgramText(directive.substr(1)).code();
  return code.starts_with("pragma pack ") ? "#" + code : "";
}

} // namespace

ProgramText::ProgramText(std::string_view text) : text_(text) {
  std::vector<std::size_t> open;
  while (!text.empty()) {
    const std::size_t size = token_size(text);
    const bool is_blank = std::isspace(static_cast<unsigned char>(text[0]));
    if (!is_blank && (text[0] != '#' || text.starts_with("#pragma pack")))
      add_token(text.substr(0, size), open);
    text.remove_prefix(size);
  }
  for (const std::size_t unclosed : open)
    tokens_[unclosed].next = no_token;
}

void ProgramText::add_token(std::string_view text, std::vector<std::size_t>& open) {
  const std::size_t token = tokens_.size();
  tokens_.push_back({text, open.empty() ? no_token : open.back(), token + 1});
  if (text == "(" || text == "[" || text == "{") {
    open.push_back(token);
  } else if ((text == ")" || text == "]" || text == "}") && !open.empty()) {
    tokens_[open.back()].next = token + 1;
    open.pop_back();
  }
}

std::size_t ProgramText::offset_of(std::size_t token) const {
  return token < tokens_.size() ? tokens_[token].text.data() - text_.data() : text_.size();
}

std::size_t ProgramText::token_at(std::size_t offset) const {
  const auto is_earlier = [&](const Token& token) {
    return static_cast<std::size_t>(token.text.data() - text_.data()) < offset;
  };
  return std::ranges::partition_point(tokens_, is_earlier) - tokens_.begin();
}

bool ProgramText::is(std::size_t token, std::string_view text) const {
  return token < tokens_.size() && tokens_[token].text == text;
}

std::size_t ProgramText::after(std::size_t token) const {
  return token < tokens_.size() ? std::min(tokens_[token].next, tokens_.size()) : tokens_.size();
}

std::size_t ProgramText::after_attributes(std::size_t token) const {
  while (is(token, "__attribute__") || is(token, "__attribute"))
    token = after(token + 1);
  return token;
}

std::size_t ProgramText::after_semicolon(std::size_t token) const {
  while (token < tokens_.size() && !is(token, ";"))
    token = after(token);
  return after(token);
}

std::size_t ProgramText::after_statement(std::size_t token, int depth) const {
  token = after_attributes(token);
  if (is(token, "{") || depth > deepest_statement)
    return after(token);
  if (is(token, "do"))
    return after_semicolon(after_statement(token + 1, depth + 1));
  if (!is(token, "for") && !is(token, "while") && !is(token, "switch") && !is(token, "if"))
    return after_semicolon(token);
  const std::size_t end = after_statement(after(token + 1), depth + 1);
  return is(token, "if") && is(end, "else") ? after_statement(end + 1, depth + 1) : end;
}

// TOKEN itself if no definition starts there.
std::size_t ProgramText::after_type_definition(std::size_t token) const {
  if (is(token, "typedef"))
    return after_semicolon(token);
  if (!is(token, "struct") && !is(token, "union") && !is(token, "enum"))
    return token;
  std::size_t body = after_attributes(token + 1);
  if (body < tokens_.size() && is_word_letter(tokens_[body].text[0]))
    ++body;
  return is(body, "{") ? after_attributes(after(body)) : token;
}

std::string ProgramText::code(std::size_t first, std::size_t end) const {
  std::string line;
  int depth = 0;
  for (std::size_t token = first; token < end; ++token) {
    const std::string_view text = tokens_[token].text;
    depth +=
        (text == "(" || text == "[" || text == "{") - (text == ")" || text == "]" || text == "}");
    if (!is_harmless(text) || depth < 0)
      return "";
    if (!address_spaces.contains(text))
      line.append(text).append(" ");
  }
  return depth == 0 ? line : "";
}

std::vector<TypeDeclaration> ProgramText::type_declarations() const {
  std::vector<TypeDeclaration> declarations;
  for (std::size_t token = 0; token < tokens_.size();) {
    const std::size_t end = after_type_definition(token), parent = tokens_[token].parent;
    std::string line = code(token, end);
    if (tokens_[token].text[0] == '#')
      line = pack_pragma(tokens_[token].text);
    else if (!line.empty() && !is(token, "typedef"))
      line += ';';
    if (!line.empty())
      declarations.push_back(
          {offset_of(token), offset_of(after(parent) - 1), parent != no_token, std::move(line)});
    token = std::max(end, token + 1);
  }
  return declarations;
}

std::string ProgramText::result_type(const recording::Function& function) const {
  std::string type;
  for (std::size_t token = after_attributes(token_at(function.place.offset));
       token < tokens_.size() && !is(token, "{"); token = after_attributes(after(token))) {
    if (is(token + 1, "("))
      return type;
    if (!function_specifiers.contains(tokens_[token].text))
      type += code(token, after(token));
  }
  return "";
}

bool ProgramText::is_in_outermost_block(std::size_t offset) const {
  const std::size_t token = token_at(offset);
  const std::size_t block = token < tokens_.size() ? tokens_[token].parent : no_token;
  return is(block, "{") && tokens_[block].parent == no_token;
}

bool ProgramText::ends_in_only_return(std::size_t end) const {
  const std::size_t brace = token_at(end);
  if (!is(brace, "}") || tokens_[brace].parent == no_token)
    return false;
  std::size_t token = tokens_[brace].parent;
  while (token < brace && !is(token, "return"))
    ++token;
  const bool starts_statement = is(token - 1, "{") || is(token - 1, "}") || is(token - 1, ";");
  return starts_statement && token < brace && after_semicolon(token) == brace;
}

std::size_t ProgramText::end_of_loop(std::size_t offset) const {
  const std::size_t token = after_attributes(token_at(offset));
  const bool is_loop = is(token, "for") || is(token, "while");
  return is_loop ? offset_of(after_statement(token, 0) - 1) : offset;
}

std::vector<LoopText> ProgramText::loops() const {
  std::vector<LoopText> found;
  std::set<std::size_t> ends_of_do;
  for (std::size_t token = 0; token < tokens_.size(); ++token) {
    if (is(token, "do"))
      ends_of_do.insert(after_statement(token + 1, 0));
    if (is(token, "do") || is(token, "for") || (is(token, "while") && !ends_of_do.contains(token)))
      found.push_back({offset_of(token), offset_of(after_statement(token, 0) - 1)});
  }
  return found;
}

std::string identifier_for(std::string_view name, bool keeps_unicode) {
  std::string identifier = name.empty() || (name[0] >= '0' && name[0] <= '9') ? "_" : "";
  for (const char letter : name) {
    const bool is_ascii = static_cast<unsigned char>(letter) < 0x80;
    identifier += is_word_letter(letter) && (is_ascii || keeps_unicode) ? letter : '_';
  }
  return identifier;
}

} // namespace cldbg::replay
