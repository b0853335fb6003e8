// The VALUE of --arg and --expect, once its type is known.
#pragma once

#include "lib/opencl/launch/element.hpp"

#include <functional>

namespace cldbg {

// Elements that are made on demand, so that a large buffer needs no second copy.
struct Values {
  ElementType type;
  std::size_t count = 0;
  // Writes COUNT elements, from the FIRST on. Throws Error if a file holds one that does not fit.
  std::function<void(std::size_t first, std::size_t count, char* place)> write;

  std::size_t bytes() const { return count * type.size; }
  // How many elements to handle at a time so that they stay in the processor's cache.
  std::size_t batch() const;
  void write_all(char* place) const;
};

// A list of numbers, zeros:, fill:, range:, random: or @FILE. There is at least one element, and
// bytes() does not overflow. Throws Error.
Values parse_values(std::string_view text, const ElementType& type);

// COUNT elements that repeat PATTERN, which holds whole elements.
Values repeating(std::string pattern, std::size_t count, const ElementType& type);

// If TEXT starts with "WORD:", removes that and returns true.
bool take_prefix(std::string_view& text, std::string_view word);

// Removes and returns what stands before the first colon, or all of TEXT.
std::string_view take_field(std::string_view& text);

} // namespace cldbg
