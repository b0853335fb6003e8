#include "lib/opencl/launch/argument.hpp"

#include "lib/base/support/error.hpp"
#include "lib/opencl/launch/numbers.hpp"

#include <fmt/core.h>

namespace cldbg {
namespace {

using Kind = SourceType::Kind;

// The type that "as:TYPE:" at the start of TEXT names, or else the declared one.
ElementType take_type(std::string_view& text, const std::optional<ElementType>& declared,
                      const std::string& declared_name) {
  if (take_prefix(text, "as"))
    return builtin_element(take_field(text));
  if (declared)
    return *declared;
  if (declared_name == "void" || text.ends_with(".bin"))
    return builtin_element("uchar");
  throw Error(fmt::format("the layout of {} is unknown; name a type, as in as:float:VALUE, or give "
                          "its bytes as @FILE.bin",
                          declared_name));
}

std::size_t image_dimensions(const SourceType& type) {
  const std::size_t layers = type.name.find("array") != std::string::npos;
  return layers + (type.name.starts_with("image1d") ? 1 : type.name.starts_with("image2d") ? 2 : 3);
}

NewMemory parse_image(std::string_view text, const SourceType& declared) {
  if (!take_prefix(text, "image"))
    throw Error("an image is given as image:WxH[xD]:ORDER:TYPE[:VALUE]");
  const ImageShape shape = take_image_shape(text);
  if (shape.sizes.size() != image_dimensions(declared))
    throw Error(fmt::format("{} takes {} sizes, not {}", declared.name, image_dimensions(declared),
                            shape.sizes.size()));
  const ElementType pixel = shape.pixel();
  const std::size_t pixels = shape.bytes() / pixel.size;
  if (text.empty())
    return {repeating(std::string(pixel.size, '\0'), pixels, pixel), shape};
  const ElementType type = take_type(text, pixel, pixel.name);
  Values content = parse_values(text, type);
  if (content.bytes() != shape.bytes())
    throw Error(fmt::format("the image has {} pixels of {}, but the value has {} of {}", pixels,
                            pixel.name, content.count, type.name));
  return {std::move(content), shape};
}

NewMemory with_facts(NewMemory memory, const MemoryFacts& facts) {
  const std::size_t size = memory.content.bytes() / (memory.image ? memory.image->pixel().size : 1);
  if (!facts.unwritten.empty() && facts.unwritten.rbegin()->second > size)
    throw Error(
        fmt::format("unwritten: there are only {} {}", size, memory.image ? "pixels" : "bytes"));
  memory.facts = facts;
  return memory;
}

ByValue parse_by_value(std::string_view text, const ElementType& type, std::size_t declared_size) {
  // OpenCL C reads (float4)(1) as four ones too.
  const bool is_one_number = text.find_first_of(",; \t{}:@") == text.npos;
  const bool is_vector = type.leaves.size() > 1 && builtin_type(type.name);
  const Values values =
      parse_values(is_one_number && is_vector ? "fill:1:" + std::string(text) : text, type);
  constexpr std::size_t far_above_any_device = 1 << 20;
  if (declared_size ? values.bytes() != declared_size : values.bytes() > far_above_any_device)
    throw Error(fmt::format("it takes one value, not a buffer of {} {}", values.count, type.name));
  ByValue argument{std::string(values.bytes(), '\0')};
  values.write_all(argument.bytes.data());
  return argument;
}

} // namespace

Argument parse_argument(std::string_view text, const SourceParameter& parameter) {
  if (takes_memory(parameter) && take_prefix(text, "same"))
    return SameAs{std::string(text)};
  if (parameter.type.kind == Kind::sampler)
    return parse_sampler(text);
  if (takes_memory(parameter) && text == "null")
    return NullPointer{};
  const MemoryFacts facts = takes_memory(parameter) ? take_memory_facts(text) : MemoryFacts{};
  if (parameter.type.kind == Kind::image)
    return with_facts(parse_image(text, parameter.type), facts);

  const ElementType type = take_type(text, element_type(parameter.type), parameter.type.name);
  if (!parameter.is_pointer)
    return parse_by_value(text, type, parameter.type.size);
  const bool is_local = parameter.space == AddressSpace::local;
  if (take_prefix(text, "local") != is_local)
    throw Error(is_local ? "__local memory has no contents; give its size as local:N"
                         : "local:N is only for a __local parameter");
  if (is_local)
    return LocalMemory{checked_product(parse_count(text, 1, "the count"), type.size, "the count")};
  return with_facts({parse_values(text, type)}, facts);
}

Expectation parse_expectation(std::string_view text, const ElementType& type, Tolerance tolerance) {
  if (take_prefix(text, "ulp"))
    tolerance = {.ulp = parse_count(take_field(text), 0, "ulp")};
  else if (take_prefix(text, "tolerance"))
    tolerance = {.absolute = parse_distance(take_field(text), "tolerance")};
  if (take_prefix(text, "image"))
    take_image_shape(text);
  const ElementType chosen = take_type(text, type, type.name);
  return {parse_values(text, chosen), tolerance};
}

std::optional<std::size_t> find_parameter(const SourceFunction& kernel, std::string_view name) {
  for (std::size_t at = 0; at < kernel.parameters.size(); ++at)
    if (name == kernel.parameters[at].name || name == std::to_string(at))
      return at;
  return std::nullopt;
}

bool takes_memory(const SourceParameter& parameter) {
  return parameter.type.kind == Kind::image ||
         (parameter.is_pointer && parameter.space != AddressSpace::local);
}

bool may_write(const SourceParameter& parameter) {
  return parameter.type.kind == Kind::image
             ? parameter.access != "read_only"
             : !parameter.is_const && parameter.space != AddressSpace::constant;
}

std::string example_value(const SourceParameter& parameter, const Sizes& global,
                          const Sizes& local) {
  if (parameter.type.kind == Kind::sampler)
    return "sampler:clamp_to_edge:nearest";
  if (parameter.type.kind == Kind::image) {
    std::string sizes;
    for (std::size_t at = 0; at < image_dimensions(parameter.type); ++at)
      sizes += (at ? "x" : "") + std::to_string(at < global.size() ? global[at] : 2);
    return "image:" + sizes + ":rgba:float";
  }
  const auto type = element_type(parameter.type);
  const std::string prefix = type ? "" : "as:int:";
  if (parameter.space == AddressSpace::local)
    return prefix + "local:" + std::to_string(product_of(local.empty() ? global : local));
  if (parameter.is_pointer)
    return prefix + "zeros:" + std::to_string(product_of(global));
  const std::size_t width = type ? type->leaves.size() : 1;
  if (width > 16)
    return "fill:1:1";
  std::string ones = "1";
  for (std::size_t at = 1; at < width; ++at)
    ones += ",1";
  return prefix + ones;
}

std::string format_signature(const SourceFunction& kernel) {
  std::string list;
  for (const auto& parameter : kernel.parameters)
    list += fmt::format("{}{}{}{}", list.empty() ? "" : ", ", parameter.spelling,
                        parameter.spelling.ends_with(" *") ? "" : " ", parameter.name);
  return kernel.name + "(" + list + ")";
}

} // namespace cldbg
