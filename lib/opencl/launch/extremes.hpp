// The least and the greatest of many numbers, and their NaNs.
#pragma once

#include "lib/opencl/launch/element.hpp"

namespace cldbg {

// COUNT adjacent scalars at OFFSET in each of the elements.
struct Numbers {
  Scalar scalar;
  const char* bytes;
  std::size_t elements, stride, offset, count;
};

struct Extremes {
  // Where each first stands among the bytes. They are null if all are NaNs.
  const char* least = nullptr;
  const char* greatest = nullptr;
  std::size_t nan_count = 0;
  std::size_t first_nan = 0; // Its element's number.
};

Extremes extremes_of(const Numbers& numbers);

// Of all the scalars in a buffer. The texts are empty if all are NaNs.
struct BufferSpan {
  std::string least, greatest;
  std::size_t nan_count = 0;
};

BufferSpan span_of(const ElementType& type, std::string_view bytes);

} // namespace cldbg
