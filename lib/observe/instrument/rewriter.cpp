#include "lib/observe/instrument/rewriter.hpp"

namespace cldbg::instrument {

void Rewriter::insert(unsigned offset, std::string_view text) {
  edits_[offset].inserted += text;
}

void Rewriter::replace(Span span, std::string_view text) {
  edits_[span.begin].replacement = text;
  edits_[span.begin].length = span.end - span.begin;
}

std::string Rewriter::result() const {
  std::string result;
  std::size_t copied = 0;
  for (const auto& [offset, edit] : edits_) {
    result += text_.substr(copied, offset - copied);
    result += edit.inserted + edit.replacement;
    copied = offset + edit.length;
  }
  return result += text_.substr(copied);
}

} // namespace cldbg::instrument
