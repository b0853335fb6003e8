// The element of a buffer or an image whose writer --wrote seeks.
#pragma once

#include "lib/opencl/launch/element.hpp"
#include "lib/opencl/launch/launch.hpp"

#include <cstdint>
#include <functional>

namespace cldbg::recording {

struct SoughtElement {
  std::size_t parameter = 0;
  std::uint64_t offset = 0; // For a pixel, its coordinates, packed as in a recording.
  std::uint64_t size = 0;
};

struct SoughtMemory {
  ElementType type;
  std::size_t bytes = 0;
  Sizes image_sizes; // The width first. Empty for a buffer.
};

// What a launch passes for a parameter, if that is a buffer or an image.
using MemoryOfParameter = std::function<std::optional<SoughtMemory>(std::size_t)>;

// TEXT is "out[3]" or "cells[3].place.x", as a failed --expect names an element. Throws Error.
SoughtElement find_element(const std::string& text, const SourceFunction& kernel,
                           const MemoryOfParameter& memory_of);

} // namespace cldbg::recording
