#include "lib/opencl/clc/scanner.hpp"

#include <algorithm>

namespace cldbg::clc {

std::optional<Piece> Scanner::next() {
  if (offset_ == source_.size())
    return std::nullopt;
  const char* start = source_.data() + offset_;
  cldbg_piece_kind kind{};
  const char* end = cldbg_scan_piece(start, source_.data() + source_.size(), &kind);
  const Piece piece{kind, {start, end}, offset_, line_, last_code_line_ == line_};
  if (piece.is_code())
    last_code_line_ = line_;
  offset_ += piece.text.size();
  line_ += std::count(start, end, '\n');
  return piece;
}

} // namespace cldbg::clc
