/* The least that a host needs to do what "cldbg run vector_add.cl" does, for bench/run.sh. It
   fills and checks mapped buffers in place, so it holds no copy of them.
   usage: vector_add_host KERNEL.cl COUNT */
#include "lib/host/cldbg_host.h"

#include <stdio.h>
#include <stdlib.h>

int main(int argc, char** argv) {
  const char* source = argc == 3 ? cldbg_read_file(argv[1], NULL, NULL) : NULL;
  cl_device_id device = cldbg_choose_device(NULL, NULL);
  if (!source || !device)
    return 2;
  const size_t count = strtoull(argv[2], NULL, 10);
  const size_t bytes = count * sizeof(cl_int);
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
  cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
  clBuildProgram(program, 1, &device, "", NULL, NULL);
  cl_kernel kernel = clCreateKernel(program, "vector_add", NULL);

  cl_mem buffers[3];
  for (int index = 0; index < 3; ++index) {
    buffers[index] = clCreateBuffer(context, CL_MEM_READ_WRITE, bytes, NULL, NULL);
    clSetKernelArg(kernel, index, sizeof(cl_mem), &buffers[index]);
  }
  for (int index = 0; index < 2; ++index) {
    cl_int* input =
        clEnqueueMapBuffer(queue, buffers[index], CL_TRUE, CL_MAP_WRITE_INVALIDATE_REGION, 0, bytes,
                           0, NULL, NULL, NULL);
    for (size_t at = 0; at < count; ++at)
      input[at] = (cl_int)(7 * (size_t)index + at * (index + 1));
    clEnqueueUnmapMemObject(queue, buffers[index], input, 0, NULL, NULL);
  }
  clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &count, NULL, 0, NULL, NULL);
  const cl_int* sums =
      clEnqueueMapBuffer(queue, buffers[2], CL_TRUE, CL_MAP_READ, 0, bytes, 0, NULL, NULL, NULL);
  size_t wrong = 0;
  for (size_t at = 0; at < count; ++at)
    wrong += sums[at] != (cl_int)(7 + 3 * at);
  printf("%zu wrong\n", wrong);
  return wrong > 0;
}
