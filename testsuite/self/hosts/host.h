/* Shared by the host programs. They use plain OpenCL and nothing of cldbg's. */
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(call)                                                                                \
  do {                                                                                             \
    const cl_int failure = (call);                                                                 \
    if (failure != CL_SUCCESS) {                                                                   \
      fprintf(stderr, "%s:%d: OpenCL error %d\n", __FILE__, __LINE__, failure);                    \
      exit(99);                                                                                    \
    }                                                                                              \
  } while (0)
#define SET(kernel, index, value) CHECK(clSetKernelArg(kernel, index, sizeof(value), &(value)))

static cl_device_id device;
static cl_context context;
static cl_command_queue queue;

static void open_device(void) {
  cl_platform_id platforms[16];
  cl_uint count = 0;
  CHECK(clGetPlatformIDs(16, platforms, &count));
  for (cl_uint at = 0; at < count && at < 16 && !device; ++at)
    clGetDeviceIDs(platforms[at], CL_DEVICE_TYPE_CPU, 1, &device, NULL);
  cl_int code;
  context = clCreateContext(NULL, 1, &device, NULL, NULL, &code);
  CHECK(code);
  queue = clCreateCommandQueue(context, device, 0, &code);
  CHECK(code);
}

static cl_program from_text(const char* text) {
  return clCreateProgramWithSource(context, 1, &text, NULL, NULL);
}

static cl_mem buffer(void* contents, size_t bytes) {
  return clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, bytes, contents, NULL);
}

static void run(cl_kernel kernel, cl_uint dimensions, const size_t* global) {
  CHECK(clEnqueueNDRangeKernel(queue, kernel, dimensions, NULL, global, NULL, 0, NULL, NULL));
}

static void fetch(cl_mem memory, void* into, size_t bytes) {
  CHECK(clEnqueueReadBuffer(queue, memory, CL_TRUE, 0, bytes, into, 0, NULL, NULL));
}
