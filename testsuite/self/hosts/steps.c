/* steps FILE COUNT [OPTIONS]: in each of COUNT steps, launches the kernels "first" and "second" of
   FILE on one buffer of 64 floats, with the step's number. */
#include "host.h"

int main(int count, char** words) {
  static char source[1 << 16];
  FILE* file = count > 2 ? fopen(words[1], "r") : NULL;
  if (!file || fread(source, 1, sizeof source - 1, file) == 0)
    return 98;
  fclose(file);
  open_device();
  cl_program program = from_text(source);
  CHECK(clBuildProgram(program, 0, NULL, count > 3 ? words[3] : "", NULL, NULL));
  cl_kernel kernels[2];
  for (int at = 0; at < 2; ++at)
    kernels[at] = clCreateKernel(program, at == 0 ? "first" : "second", NULL);
  float cells[64] = {0};
  cl_mem memory = buffer(cells, sizeof cells);
  const size_t global = 64, local = 8;
  for (int step = 0; step < strtol(words[2], NULL, 10); ++step)
    for (int at = 0; at < 2; ++at) {
      SET(kernels[at], 0, memory);
      SET(kernels[at], 1, step);
      CHECK(clEnqueueNDRangeKernel(queue, kernels[at], 1, NULL, &global, &local, 0, NULL, NULL));
    }
  fetch(memory, cells, sizeof cells);
  printf("the first cell is %g\n", cells[0]);
  return 0;
}
