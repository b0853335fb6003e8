/* For the host programs that need features, images or samplers, or that check their results. */

#include "cl-host.h"

/* FEATURE is an extension, or "images". */
static inline void host_require(const char* feature) {
  cl_bool is_there = CL_FALSE;
  if (strcmp(feature, "images") == 0)
    clGetDeviceInfo(host_device, CL_DEVICE_IMAGE_SUPPORT, sizeof is_there, &is_there, NULL);
  for (char* name = strtok(host_extensions(), " "); name; name = strtok(NULL, " "))
    is_there |= strcmp(name, feature) == 0;
  if (!is_there)
    host_stop(host_unsupported, feature, "the device lacks it");
}

static inline struct host_memory host_image(size_t size, const void* content,
                                            cl_mem_object_type type, const size_t region[3],
                                            cl_channel_order order, cl_channel_type channel) {
  const cl_image_format format = {order, channel};
  cl_image_desc shape = {.image_type = type, .image_width = region[0]};
  shape.image_height = type == CL_MEM_OBJECT_IMAGE1D_ARRAY ? 1 : region[1];
  shape.image_depth = type == CL_MEM_OBJECT_IMAGE3D ? region[2] : 1;
  shape.image_array_size = region[type == CL_MEM_OBJECT_IMAGE1D_ARRAY ? 1 : 2];
  cl_int code;
  struct host_memory image = {.size = size, .region = {region[0], region[1], region[2]}};
  image.handle = clCreateImage(host_context, CL_MEM_COPY_HOST_PTR, &format, &shape,
                               content ? (void*)content : host_zeros(size), &code);
  host_check(code, "clCreateImage");
  return image;
}

static inline void host_sampler_argument(cl_uint index, cl_bool normalized,
                                         cl_addressing_mode addressing, cl_filter_mode filter) {
  cl_int code;
  cl_sampler sampler = clCreateSampler(host_context, normalized, addressing, filter, &code);
  host_check(code, "clCreateSampler");
  host_argument(index, sizeof sampler, &sampler);
}

/* MEMORY must hold EXPECTED. IS_PADDING is NULL, or has a flag for each byte of an element. */
static inline void host_expect(const char* name, struct host_memory memory, const void* expected,
                               size_t element_size, const cl_uchar* is_padding) {
  const size_t origin[3] = {0, 0, 0};
  char* seen = host_zeros(memory.size);
  if (memory.region[0] == 0)
    host_check(clEnqueueReadBuffer(host_queue, memory.handle, CL_TRUE, 0, memory.size, seen, 0,
                                   NULL, NULL),
               "clEnqueueReadBuffer");
  else
    host_check(clEnqueueReadImage(host_queue, memory.handle, CL_TRUE, origin, memory.region, 0, 0,
                                  seen, 0, NULL, NULL),
               "clEnqueueReadImage");
  for (size_t at = 0; at < memory.size; ++at)
    if (seen[at] != ((const char*)expected)[at] && !(is_padding && is_padding[at % element_size])) {
      fprintf(stderr, "%s[%zu] is not as expected\n", name, at / element_size);
      exit(host_failed);
    }
}
