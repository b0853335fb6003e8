#include "runner/device/memory.hpp"

#include "runner/device/declarations.hpp"

#include <algorithm>
#include <array>
#include <fmt/core.h>
#include <sys/mman.h>
#include <thread>

namespace cldbg {
namespace {

// Behind each buffer. On a CPU, a write there would otherwise corrupt the runtime's heap.
constexpr std::size_t guard_size = std::size_t{64} << 10;
constexpr char guard_byte = '\xa5';

constexpr std::size_t origin[3] = {};

cl_mem_object_type object_type(const SourceType& image) {
  if (image.name.starts_with("image1d_buffer"))
    return CL_MEM_OBJECT_IMAGE1D_BUFFER;
  if (image.name.starts_with("image1d_array"))
    return CL_MEM_OBJECT_IMAGE1D_ARRAY;
  if (image.name.starts_with("image2d_array"))
    return CL_MEM_OBJECT_IMAGE2D_ARRAY;
  if (image.name.starts_with("image1d"))
    return CL_MEM_OBJECT_IMAGE1D;
  return image.name.starts_with("image2d") ? CL_MEM_OBJECT_IMAGE2D : CL_MEM_OBJECT_IMAGE3D;
}

bool has_layers(cl_mem_object_type type) {
  return type == CL_MEM_OBJECT_IMAGE1D_ARRAY || type == CL_MEM_OBJECT_IMAGE2D_ARRAY;
}

std::array<std::size_t, 3> region_of(const ImageShape& image) {
  std::array<std::size_t, 3> region = {1, 1, 1};
  std::ranges::copy(image.sizes, region.begin());
  return region;
}

cl_image_desc description_of(const ImageShape& image, cl_mem_object_type type) {
  const auto [width, height, depth] = region_of(image);
  cl_image_desc description = {};
  description.image_type = type;
  description.image_width = width;
  description.image_height = type == CL_MEM_OBJECT_IMAGE1D_ARRAY ? 1 : height;
  description.image_depth = has_layers(type) ? 1 : depth;
  description.image_array_size = has_layers(type) ? image.sizes.back() : 0;
  return description;
}

// Most of the time to fill a large buffer goes to page faults, so a second thread takes those of
// its later part. Where the system refuses, filling is only slower.
std::jthread fault_in_later_part([[maybe_unused]] char* place, [[maybe_unused]] std::size_t size) {
#ifdef MADV_POPULATE_WRITE
  constexpr std::size_t block = std::size_t{4} << 20;
  void* start = place + size / 3;
  size -= size / 3;
  if (std::align(block, block, start, size))
    return std::jthread([=] { madvise(start, size - size % block, MADV_POPULATE_WRITE); });
#endif
  return {};
}

void check_image(const Device& device, const ImageShape& image, cl_mem_object_type type) {
  if (!device.limits.images)
    throw Error("the device has no images");
  Sizes most =
      type == CL_MEM_OBJECT_IMAGE3D ? device.limits.image3d_sizes : device.limits.image2d_sizes;
  most.resize(image.sizes.size());
  if (has_layers(type))
    most.back() = device.limits.image_layers;
  // An image in a buffer may be far wider, and the runtime checks that.
  if (type != CL_MEM_OBJECT_IMAGE1D_BUFFER &&
      !std::ranges::equal(image.sizes, most, std::less_equal()))
    throw Error("the device's largest such image is " + format_sizes(most));

  std::vector<cl_image_format> formats(1024);
  cl_uint count = 0;
  check(clGetSupportedImageFormats(device.context.get(), CL_MEM_READ_WRITE, type, formats.size(),
                                   formats.data(), &count),
        "clGetSupportedImageFormats");
  formats.resize(std::min<std::size_t>(count, formats.size()));
  std::string known;
  for (const auto& format : formats) {
    const auto name = format_image_format(format);
    if (name == format_image_format(image.format))
      return;
    if (!name.empty())
      known += " " + name;
  }
  throw Error("the device lacks this image format; it has" + known);
}

} // namespace

void Memory::check_fits(const Device& device, const NewMemory& wanted,
                        const SourceParameter& parameter) {
  const bool is_constant = parameter.space == AddressSpace::constant;
  const std::size_t most = is_constant ? device.limits.constant_bytes : device.limits.buffer_bytes;
  if (wanted.content.bytes() > most)
    throw Error(fmt::format("{} bytes exceed the device's largest {}buffer, {} bytes",
                            wanted.content.bytes(), is_constant ? "__constant " : "", most));
  if (wanted.image)
    check_image(device, *wanted.image, object_type(parameter.type));
}

Memory::Memory(const Device& device, const NewMemory& wanted, const SourceParameter& parameter)
    : MemoryLayout(wanted), facts(wanted.facts), queue_(device.queue) {
  cl_int code = CL_SUCCESS;
  cl_mem created = nullptr;
  if (image_) {
    cl_image_desc description = description_of(*image_, object_type(parameter.type));
    if (description.image_type == CL_MEM_OBJECT_IMAGE1D_BUFFER) {
      description.buffer = clCreateBuffer(device.context.get(), 0, bytes_, nullptr, &code);
      check(code, "clCreateBuffer");
      pixels_.reset(description.buffer, clReleaseMemObject);
    }
    created = clCreateImage(device.context.get(), CL_MEM_READ_WRITE, &image_->format, &description,
                            nullptr, &code);
  } else {
    // A simulator has its own, better check, which a guard would blind.
    if (parameter.space == AddressSpace::global && !device.traits().checks_bounds)
      guard_bytes_ = std::min(guard_size, device.limits.buffer_bytes - bytes_);
    created = clCreateBuffer(device.context.get(), CL_MEM_READ_WRITE, bytes_ + guard_bytes_,
                             nullptr, &code);
  }
  check(code, image_ ? "clCreateImage" : "clCreateBuffer");
  handle_.reset(created, clReleaseMemObject);
  declare_memory(device, created, bytes_, facts);
  write([&](char* place) {
    const std::jthread helper = fault_in_later_part(place, bytes_);
    wanted.content.write_all(place);
  });
  map(CL_MAP_WRITE, bytes_, guard_bytes_,
      [&](char* guard) { std::fill_n(guard, guard_bytes_, guard_byte); });
}

void Memory::read(const std::function<void(std::string_view)>& use) const {
  if (!image_)
    return map(CL_MAP_READ, 0, bytes_, [&](const char* place) { use({place, bytes_}); });
  std::string pixels(bytes_, '\0');
  check(clEnqueueReadImage(queue_.get(), handle(), CL_TRUE, origin, region_of(*image_).data(), 0, 0,
                           pixels.data(), 0, nullptr, nullptr),
        "clEnqueueReadImage");
  use(pixels);
}

void Memory::write(const std::function<void(char*)>& fill) const {
  if (!image_)
    return map(CL_MAP_WRITE_INVALIDATE_REGION, 0, bytes_, fill);
  std::string pixels(bytes_, '\0');
  fill(pixels.data());
  check(clEnqueueWriteImage(queue_.get(), handle(), CL_TRUE, origin, region_of(*image_).data(), 0,
                            0, pixels.data(), 0, nullptr, nullptr),
        "clEnqueueWriteImage");
}

std::size_t Memory::overrun() const {
  std::size_t reach = 0;
  map(CL_MAP_READ, bytes_, guard_bytes_, [&](const char* guard) {
    reach = std::string_view(guard, guard_bytes_).find_last_not_of(guard_byte) + 1;
  });
  return reach;
}

void Memory::map(cl_map_flags flags, std::size_t offset, std::size_t size,
                 const std::function<void(char*)>& use) const {
  if (size == 0)
    return;
  cl_int code = CL_SUCCESS;
  void* place = clEnqueueMapBuffer(queue_.get(), handle(), CL_TRUE, flags, offset, size, 0, nullptr,
                                   nullptr, &code);
  check(code, "clEnqueueMapBuffer");
  const auto unmap = [this](void* mapped) {
    clEnqueueUnmapMemObject(queue_.get(), handle(), mapped, 0, nullptr, nullptr);
    clFinish(queue_.get());
  };
  const std::unique_ptr<void, decltype(unmap)> mapping(place, unmap);
  use(static_cast<char*>(place));
}

} // namespace cldbg
