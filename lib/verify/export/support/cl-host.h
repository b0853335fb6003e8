/* What the host programs of the OpenCL tests share. They use the first CPU device, and exit with
   status 77 if there is none, or if it lacks a feature. Any other failure gives status 1. */

#define _GNU_SOURCE
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { host_failed = 1, host_unsupported = 77 };

struct host_memory {
  cl_mem handle;
  size_t size;
  size_t region[3]; /* All 0 for a buffer. */
};

static cl_device_id host_device;
static cl_context host_context;
static cl_command_queue host_queue;
static cl_program host_program;
static cl_kernel host_kernel;

static inline void host_stop(int status, const char* what, const char* why) {
  fprintf(stderr, "%s: %s\n", what, why);
  exit(status);
}

static inline void host_check(cl_int code, const char* call) {
  if (code != CL_SUCCESS) {
    fprintf(stderr, "%s: OpenCL error %d\n", call, code);
    exit(host_failed);
  }
}

static inline void* host_zeros(size_t size) {
  void* bytes = calloc(size, 1);
  if (!bytes)
    host_stop(host_failed, "calloc", "out of memory");
  return bytes;
}

/* The only argument is the folder of the test's files. By default it is the current one. */
static inline void host_open(int argc, char** argv) {
  if (argc > 1 && chdir(argv[1]) != 0)
    host_stop(host_failed, argv[1], "cannot enter this folder");
  cl_platform_id platforms[16];
  cl_uint count = 0;
  clGetPlatformIDs(16, platforms, &count);
  for (cl_uint at = 0; at < count && at < 16 && !host_device; ++at)
    clGetDeviceIDs(platforms[at], CL_DEVICE_TYPE_CPU, 1, &host_device, NULL);
  if (!host_device)
    host_stop(host_unsupported, "OpenCL", "there is no CPU device");
  cl_int code;
  host_context = clCreateContext(NULL, 1, &host_device, NULL, NULL, &code);
  host_check(code, "clCreateContext");
  host_queue = clCreateCommandQueue(host_context, host_device, 0, &code);
  host_check(code, "clCreateCommandQueue");
}

/* The device's extensions, for strtok. */
static inline char* host_extensions(void) {
  size_t size = 0;
  clGetDeviceInfo(host_device, CL_DEVICE_EXTENSIONS, 0, NULL, &size);
  char* names = host_zeros(size + 1);
  clGetDeviceInfo(host_device, CL_DEVICE_EXTENSIONS, size, names, NULL);
  return names;
}

/* The source of FILE after PRELUDE and a HAVE_ macro for each extension. Without the #line, the
   debug information would name a temporary copy. */
static inline char* host_source(const char* file, const char* prelude) {
  char* source;
  size_t size;
  FILE* text = open_memstream(&source, &size);
  FILE* kernel = fopen(file, "r");
  char* path = realpath(file, NULL);
  if (!text || !kernel || !path)
    host_stop(host_failed, file, "cannot read it");
  for (char* name = strtok(host_extensions(), " "); name; name = strtok(NULL, " "))
    fprintf(text, "#define HAVE_%s 1\n", name);
  fprintf(text, "%s#line 1 \"%s\"\n", prelude, path);
  for (int letter; (letter = getc(kernel)) != EOF;)
    putc(letter, text);
  fclose(kernel);
  fclose(text);
  return source;
}

static inline void host_build(const char* file, const char* prelude, const char* options) {
  const char* source = host_source(file, prelude);
  /* A runtime's cache may ignore names and lines, but not an option that changes with them. */
  unsigned digest = 0;
  for (const char* at = source; *at; ++at)
    digest = 31 * digest + *at;
  char* all_options = host_zeros(strlen(options) + 32);
  sprintf(all_options, "%s -DHOST_DIGEST=%u", options, digest);
  cl_int code;
  host_program = clCreateProgramWithSource(host_context, 1, &source, NULL, &code);
  host_check(code, "clCreateProgramWithSource");
  if (clBuildProgram(host_program, 1, &host_device, all_options, NULL, NULL) == CL_SUCCESS)
    return;
  size_t size = 0;
  clGetProgramBuildInfo(host_program, host_device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
  char* log = host_zeros(size + 1);
  clGetProgramBuildInfo(host_program, host_device, CL_PROGRAM_BUILD_LOG, size, log, NULL);
  host_stop(host_failed, "the kernel does not build", log);
}

static inline void host_choose_kernel(const char* name) {
  cl_int code;
  host_kernel = clCreateKernel(host_program, name, &code);
  if (code == CL_INVALID_KERNEL_NAME) {
    /* PoCL renames a kernel that is called like a built-in function. */
    char* renamed = host_zeros(strlen(name) + sizeof "_cl_");
    host_kernel = clCreateKernel(host_program, strcat(strcpy(renamed, "_cl_"), name), &code);
  }
  host_check(code, "clCreateKernel");
}

/* CONTENT is NULL for zeros. */
static inline struct host_memory host_buffer(size_t size, const void* content) {
  cl_int code;
  struct host_memory buffer = {.size = size};
  buffer.handle = clCreateBuffer(host_context, CL_MEM_COPY_HOST_PTR, size,
                                 content ? (void*)content : host_zeros(size), &code);
  host_check(code, "clCreateBuffer");
  return buffer;
}

static inline void host_argument(cl_uint index, size_t size, const void* value) {
  host_check(clSetKernelArg(host_kernel, index, size, value), "clSetKernelArg");
}

static inline void host_launch(cl_uint dimensions, const size_t* offset, const size_t* global,
                               const size_t* local) {
  cl_event event;
  host_check(clEnqueueNDRangeKernel(host_queue, host_kernel, dimensions, offset, global, local, 0,
                                    NULL, &event),
             "clEnqueueNDRangeKernel");
  host_check(clWaitForEvents(1, &event), "the kernel failed: clWaitForEvents");
}
