// A source as comments, literals and single characters, without preprocessing it.
#pragma once

#include "lib/host/scan.h"

#include <optional>
#include <string_view>

namespace cldbg::clc {

// A comment, a literal, a splice or one other character. The pieces of a source cover all of it.
struct Piece {
  cldbg_piece_kind kind;
  std::string_view text;
  std::size_t offset;
  std::size_t line;  // Where it starts, from 1.
  bool follows_code; // Whether code starts before it on that line.

  bool is_code() const { return kind == CLDBG_PIECE_CODE || kind == CLDBG_PIECE_LITERAL; }
  // A backslash and the end of its line.
  bool is_splice() const { return kind == CLDBG_PIECE_CODE && text.size() > 1; }
  bool is_line_comment() const { return kind == CLDBG_PIECE_LINE_COMMENT; }
  bool is_block_comment() const { return kind == CLDBG_PIECE_BLOCK_COMMENT; }
};

// for (Scanner scanner(source); const auto piece = scanner.next();)
class Scanner {
public:
  explicit Scanner(std::string_view source) : source_(source) {}
  std::optional<Piece> next();

private:
  std::string_view source_;
  std::size_t offset_ = 0;
  std::size_t line_ = 1;
  std::size_t last_code_line_ = 0;
};

} // namespace cldbg::clc
