/* As shipped, GDB's host program never lets gdb stop in a kernel. For the serial baseline it is
   linked with these wrappers (ld --wrap), so that none of GDB's files has to change. */
#define _GNU_SOURCE
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>

#ifdef CL_SOURCE
#define TEXT_OF(words) #words
#define EXPANDED_TEXT_OF(macro) TEXT_OF(macro)

__typeof__(clCreateProgramWithSource) __real_clCreateProgramWithSource;
__typeof__(clBuildProgram) __real_clBuildProgram;
__typeof__(clEnqueueNDRangeKernel) __real_clEnqueueNDRangeKernel;

/* The kernel gets its file's name, */
cl_program __wrap_clCreateProgramWithSource(cl_context context, cl_uint count, const char** texts,
                                            const size_t* lengths, cl_int* status) {
  char* named = NULL;
  if (count != 1 ||
      asprintf(&named, "#line 1 \"%s\"\n%.*s", realpath(EXPANDED_TEXT_OF(CL_SOURCE), NULL),
               (int)*lengths, *texts) < 0)
    abort();
  return __real_clCreateProgramWithSource(context, 1, (const char**)&named, NULL, status);
}

/* debug information, */
cl_int __wrap_clBuildProgram(cl_program program, cl_uint count, const cl_device_id* devices,
                             const char* options, void (*notify)(cl_program, void*), void* data) {
  char* debug_options = NULL;
  if (asprintf(&debug_options, "-g -w %s", options) < 0)
    abort();
  return __real_clBuildProgram(program, count, devices, debug_options, notify, data);
}

/* and groups of one work-item. */
cl_int __wrap_clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                                     const size_t* offset, const size_t* global,
                                     const size_t* local, cl_uint count, const cl_event* waits,
                                     cl_event* event) {
  static const size_t one[] = {1, 1, 1};
  return __real_clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global,
                                       local ? local : one, count, waits, event);
}
#endif
