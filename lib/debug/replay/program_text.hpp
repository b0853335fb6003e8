// What a skeleton takes from a recording's preprocessed text. The recording may come from anywhere,
// so whatever is handed on to the compiler is rebuilt from harmless tokens.
#pragma once

#include "lib/observe/recording/recording.hpp"

#include <string>
#include <string_view>
#include <vector>

namespace cldbg::replay {

// A typedef, the definition of a struct, a union or an enum, or a "#pragma pack".
struct TypeDeclaration {
  std::size_t offset = 0;
  std::size_t scope_end = 0; // The end of the block that holds it.
  bool is_in_function = false;
  std::string code; // One line.
};

// From the first token of a "for", "while" or "do" to its last.
struct LoopText {
  std::size_t begin = 0, end = 0;
  bool contains(std::size_t offset) const { return begin < offset && offset <= end; }
};

class ProgramText {
public:
  // TEXT must outlive it.
  explicit ProgramText(std::string_view text);

  std::vector<TypeDeclaration> type_declarations() const;
  // Empty if it cannot be told.
  std::string result_type(const recording::Function& function) const;
  // Whether OFFSET lies in a function's body, and in no further bracket.
  bool is_in_outermost_block(std::size_t offset) const;
  // Whether the body that closes at END has one "return", which is its last statement.
  bool ends_in_only_return(std::size_t end) const;
  // The end of the "for" or "while" that starts at OFFSET. For any other statement, OFFSET.
  std::size_t end_of_loop(std::size_t offset) const;
  std::vector<LoopText> loops() const; // In the order of the text.

  // The tokens as one line, without address spaces. Empty if one of them is a string, an assembler
  // statement or anything else that no type needs, or if the brackets do not match.
  std::string code() const { return code(0, tokens_.size()); }

private:
  static constexpr std::size_t no_token = std::string_view::npos;
  struct Token {
    std::string_view text;
    std::size_t parent = no_token; // The bracket that is open around it.
    std::size_t next = 0;          // The next token; for an opening bracket, the one after its end.
  };

  void add_token(std::string_view text, std::vector<std::size_t>& open);
  std::size_t token_at(std::size_t offset) const;
  std::size_t offset_of(std::size_t token) const;
  bool is(std::size_t token, std::string_view text) const;
  std::size_t after(std::size_t token) const;
  std::size_t after_attributes(std::size_t token) const;
  std::size_t after_semicolon(std::size_t token) const;
  std::size_t after_statement(std::size_t token, int depth) const;
  std::size_t after_type_definition(std::size_t token) const;
  std::string code(std::size_t first, std::size_t end) const;

  std::string_view text_;
  std::vector<Token> tokens_;
};

// NAME with "_" for each character that an identifier cannot have.
std::string identifier_for(std::string_view name, bool keeps_unicode);

} // namespace cldbg::replay
