// What the runtime says of the program's images and samplers.
#pragma once

#include "lib/observe/layer/layer.hpp"
#include "lib/opencl/launch/images.hpp"

namespace cldbg::layer {

inline ImageShape shape_of(cl_mem image) {
  ImageShape shape;
  shape.format = ask<cl_image_format>(next.clGetImageInfo, image, CL_IMAGE_FORMAT);
  for (const auto what : {CL_IMAGE_WIDTH, CL_IMAGE_HEIGHT, CL_IMAGE_DEPTH, CL_IMAGE_ARRAY_SIZE})
    if (const auto size = ask<std::size_t>(next.clGetImageInfo, image, what))
      shape.sizes.push_back(size);
  return shape;
}

inline std::size_t pixels_in(cl_mem image) {
  std::size_t count = 1;
  for (const std::size_t size : shape_of(image).sizes)
    count *= size;
  return count;
}

// "640x480".
inline std::string format_image_sizes(const Sizes& sizes) {
  std::string text;
  for (const std::size_t size : sizes)
    text += (text.empty() ? "" : "x") + std::to_string(size);
  return text;
}

inline SamplerSettings settings_of(cl_sampler sampler) {
  const auto setting = [&](auto what) {
    return ask<cl_uint>(next.clGetSamplerInfo, sampler, what);
  };
  return {setting(CL_SAMPLER_NORMALIZED_COORDS) != 0, setting(CL_SAMPLER_ADDRESSING_MODE),
          setting(CL_SAMPLER_FILTER_MODE)};
}

} // namespace cldbg::layer
