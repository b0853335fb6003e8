#pragma once

#include "lib/opencl/source/inspect/unit.hpp"

#include <map>

namespace cldbg::instrument {

// A program's text with edits. Offsets always count in the text as it was.
class Rewriter {
public:
  explicit Rewriter(std::string_view text) : text_(text) {}

  // After what has been inserted at OFFSET so far.
  void insert(unsigned offset, std::string_view text);
  // What is inserted at the span's ends stays; the span must hold no other edit.
  void replace(Span span, std::string_view text);
  std::string result() const;

private:
  struct Edit {
    std::string inserted;
    std::string replacement;
    unsigned length = 0;
  };

  std::string_view text_;
  std::map<unsigned, Edit> edits_;
};

} // namespace cldbg::instrument
