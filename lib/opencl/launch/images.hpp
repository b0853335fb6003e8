// The spellings of images and samplers.
#pragma once

#include "lib/host/cldbg_host.h"
#include "lib/opencl/launch/element.hpp"
#include "lib/opencl/launch/launch.hpp"

namespace cldbg {

struct ImageShape {
  Sizes sizes; // Width, then height and depth or layers, as far as the image has them.
  cl_image_format format;

  // One pixel as it is stored: unorm_int8 channels are uchar.
  ElementType pixel() const;
  std::size_t bytes() const;
};

struct SamplerSettings {
  bool normalized = false;
  cl_addressing_mode addressing = CL_ADDRESS_CLAMP_TO_EDGE;
  cl_filter_mode filter = CL_FILTER_NEAREST;
};

// Takes WxH[xD]:ORDER:TYPE from the start of TEXT. Throws Error.
ImageShape take_image_shape(std::string_view& text);

// "rgba:float", or empty for a format that has no spelling.
std::string format_image_format(const cl_image_format& format);

// sampler[:ADDRESSING][:FILTER][:normalized], in any order. Throws Error.
SamplerSettings parse_sampler(std::string_view text);
std::string format_sampler(const SamplerSettings& sampler);

} // namespace cldbg
