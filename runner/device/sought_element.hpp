#pragma once

#include "runner/device/arguments.hpp"

#include <cstdint>

namespace cldbg {

struct SoughtElement {
  std::size_t parameter = 0;
  std::uint64_t offset = 0; // For a pixel, its coordinates, packed as in a recording.
  std::uint64_t size = 0;
};

// TEXT is --wrote's: "out[3]" or "cells[3].place.x", as a failed --expect names an element.
// Throws Error.
SoughtElement find_element(const std::string& text, const Kernel& kernel, const Binding& binding);

} // namespace cldbg
