#include "lib/opencl/launch/images.hpp"

#include "lib/base/support/error.hpp"
#include "lib/base/support/excerpt.hpp"
#include "lib/base/support/text.hpp"
#include "lib/opencl/launch/numbers.hpp"
#include "lib/opencl/launch/values.hpp"

#include <algorithm>
#include <fmt/core.h>
#include <span>
#include <strings.h>

namespace cldbg {
namespace {

struct Constant {
  std::string_view name;
  cl_uint code;
  std::size_t channels = 0; // An order's; 1 for a type that packs all channels into one number.
  Scalar scalar = Scalar::u8;
};
using Table = std::span<const Constant>;

constexpr Constant orders[] = {{"r", CL_R, 1},         {"a", CL_A, 1},
                               {"rg", CL_RG, 2},       {"ra", CL_RA, 2},
                               {"rgb", CL_RGB, 3},     {"rgba", CL_RGBA, 4},
                               {"bgra", CL_BGRA, 4},   {"argb", CL_ARGB, 4},
                               {"abgr", CL_ABGR, 4},   {"srgba", CL_sRGBA, 4},
                               {"sbgra", CL_sBGRA, 4}, {"intensity", CL_INTENSITY, 1},
                               {"depth", CL_DEPTH, 1}, {"luminance", CL_LUMINANCE, 1}};

constexpr Constant channel_types[] = {{"float", CL_FLOAT, 0, Scalar::f32},
                                      {"half_float", CL_HALF_FLOAT, 0, Scalar::f16},
                                      {"unorm_int8", CL_UNORM_INT8, 0, Scalar::u8},
                                      {"unorm_int16", CL_UNORM_INT16, 0, Scalar::u16},
                                      {"snorm_int8", CL_SNORM_INT8, 0, Scalar::i8},
                                      {"snorm_int16", CL_SNORM_INT16, 0, Scalar::i16},
                                      {"signed_int8", CL_SIGNED_INT8, 0, Scalar::i8},
                                      {"signed_int16", CL_SIGNED_INT16, 0, Scalar::i16},
                                      {"signed_int32", CL_SIGNED_INT32, 0, Scalar::i32},
                                      {"unsigned_int8", CL_UNSIGNED_INT8, 0, Scalar::u8},
                                      {"unsigned_int16", CL_UNSIGNED_INT16, 0, Scalar::u16},
                                      {"unsigned_int32", CL_UNSIGNED_INT32, 0, Scalar::u32},
                                      {"unorm_short_565", CL_UNORM_SHORT_565, 1, Scalar::u16},
                                      {"unorm_short_555", CL_UNORM_SHORT_555, 1, Scalar::u16},
                                      {"unorm_int_101010", CL_UNORM_INT_101010, 1, Scalar::u32}};

constexpr Constant addressing_modes[] = {{"none", CL_ADDRESS_NONE},
                                         {"clamp", CL_ADDRESS_CLAMP},
                                         {"clamp_to_edge", CL_ADDRESS_CLAMP_TO_EDGE},
                                         {"repeat", CL_ADDRESS_REPEAT},
                                         {"mirrored_repeat", CL_ADDRESS_MIRRORED_REPEAT}};

constexpr Constant filters[] = {{"nearest", CL_FILTER_NEAREST}, {"linear", CL_FILTER_LINEAR}};

const Constant* named(Table table, std::string_view name) {
  const auto found = std::ranges::find_if(table, [&](const Constant& constant) {
    return constant.name.size() == name.size() &&
           strncasecmp(constant.name.data(), name.data(), name.size()) == 0;
  });
  return found == table.end() ? nullptr : &*found;
}

Constant with_code(Table table, cl_uint code) {
  const auto found = std::ranges::find(table, code, &Constant::code);
  return found == table.end() ? Constant{} : *found;
}

std::string names_of(Table table) {
  std::string names;
  for (const auto& constant : table)
    names.append(names.empty() ? "" : ", ").append(constant.name);
  return names;
}

const Constant& required(Table table, std::string_view name, const char* what) {
  if (const Constant* constant = named(table, name))
    return *constant;
  throw Error(fmt::format("'{}' is not a {}: {}", excerpt(name), what, names_of(table)));
}

} // namespace

ElementType ImageShape::pixel() const {
  const Constant type = with_code(channel_types, format.image_channel_data_type);
  const std::size_t channels =
      type.channels ? type.channels : with_code(orders, format.image_channel_order).channels;
  return builtin_element(std::string(name_of(type.scalar)) +
                         (channels > 1 ? std::to_string(channels) : ""));
}

std::size_t ImageShape::bytes() const {
  std::size_t product = pixel().size;
  for (const auto size : sizes)
    product = checked_product(product, size, "the image");
  return product;
}

ImageShape take_image_shape(std::string_view& text) {
  ImageShape shape;
  for (const auto size : split(take_field(text), 'x'))
    shape.sizes.push_back(parse_count(size, 1, "the image's size"));
  const Constant& order = required(orders, take_field(text), "channel order");
  const Constant& type = required(channel_types, take_field(text), "channel type");
  if ((order.code == CL_RGB) != (type.channels == 1))
    throw Error("OpenCL has rgb only with the packed types, such as unorm_short_565; use rgba");
  shape.format = {order.code, type.code};
  return shape;
}

std::string format_image_format(const cl_image_format& format) {
  const auto order = with_code(orders, format.image_channel_order).name;
  const auto type = with_code(channel_types, format.image_channel_data_type).name;
  return order.empty() || type.empty() ? "" : fmt::format("{}:{}", order, type);
}

SamplerSettings parse_sampler(std::string_view text) {
  if (take_field(text) != "sampler")
    throw Error("a sampler is given as sampler[:ADDRESSING][:FILTER][:normalized]");
  SamplerSettings sampler;
  while (!text.empty()) {
    const auto word = take_field(text);
    if (const Constant* mode = named(addressing_modes, word))
      sampler.addressing = mode->code;
    else if (const Constant* filter = named(filters, word))
      sampler.filter = filter->code;
    else if (word == "normalized")
      sampler.normalized = true;
    else
      throw Error(fmt::format("'{}' is not a sampler's setting: {}, {}, normalized", excerpt(word),
                              names_of(addressing_modes), names_of(filters)));
  }
  return sampler;
}

std::string format_sampler(const SamplerSettings& sampler) {
  return fmt::format("sampler:{}:{}{}", with_code(addressing_modes, sampler.addressing).name,
                     with_code(filters, sampler.filter).name,
                     sampler.normalized ? ":normalized" : "");
}

} // namespace cldbg
