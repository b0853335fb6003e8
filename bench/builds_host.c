/* Builds a program and launches it, many times over. Usage: builds-host COUNT same|distinct */
#include "testsuite/self/hosts/host.h"

int main(int argc, char** argv) {
  if (argc != 3)
    return 2;
  open_device();
  for (long build = 0; build < strtol(argv[1], NULL, 10); ++build) {
    const long number = strcmp(argv[2], "distinct") == 0 ? build : 0;
    char text[200];
    snprintf(text, sizeof text,
             "__kernel void fill(__global int* out) {\n  out[get_global_id(0)] = %ld;\n}\n",
             number);
    cl_program program = from_text(text);
    CHECK(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
    cl_kernel kernel = clCreateKernel(program, "fill", NULL);
    int out[4] = {-1, -1, -1, -1};
    cl_mem memory = buffer(out, sizeof out);
    SET(kernel, 0, memory);
    run(kernel, 1, (size_t[]){4});
    fetch(memory, out, sizeof out);
    CHECK(out[3] != number);
    clReleaseMemObject(memory);
    clReleaseKernel(kernel);
    clReleaseProgram(program);
  }
  return 0;
}
