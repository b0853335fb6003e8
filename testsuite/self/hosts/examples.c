/* Hosts for the first four kernels of kernels/examples, each building its program in another way.
   Usage: examples FOLDER NAME... */
#include "host.h"

static char source[1 << 16];

static void vector_add(void) {
  cl_program program = from_text(source);
  CHECK(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
  cl_kernel kernel = clCreateKernel(program, "vector_add", NULL);
  enum { count = 1024 };
  int a[count], b[count], sum[count] = {0};
  for (int at = 0; at < count; ++at) {
    a[at] = at;
    b[at] = 7 + 2 * at;
  }
  cl_mem memory[] = {buffer(a, sizeof a), buffer(b, sizeof b), buffer(sum, sizeof sum)};
  for (int at = 0; at < 3; ++at)
    SET(kernel, at, memory[at]);
  run(kernel, 1, (size_t[]){count});
  fetch(memory[2], sum, sizeof sum);
  printf("sum[1000] is %d\n", sum[1000]);
}

/* In pieces that have lengths and no NULs, cut in the middle of a word. */
static void convolution(void) {
  const size_t cut = strstr(source, "get_global_id") - source + 4;
  const char* pieces[] = {source, source + cut};
  const size_t lengths[] = {cut, strlen(source) - cut};
  cl_program program = clCreateProgramWithSource(context, 2, pieces, lengths, NULL);
  CHECK(clBuildProgram(program, 1, &device, "-Werror -cl-std=CL1.1", NULL, NULL));
  cl_kernel kernel = clCreateKernel(program, "convolution", NULL);
  const int size = 4;
  float input[36], weights[9] = {1, 0, 0, 0, 2, 0, 0, 0, 3}, output[16] = {0};
  for (int at = 0; at < 36; ++at)
    input[at] = at;
  cl_mem memory[] = {buffer(input, sizeof input), buffer(weights, sizeof weights),
                     buffer(output, sizeof output)};
  for (int at = 0; at < 3; ++at)
    SET(kernel, at, memory[at]);
  SET(kernel, 3, size);
  SET(kernel, 4, size);
  run(kernel, 2, (size_t[]){5, 5});
  fetch(memory[2], output, sizeof output);
  printf("output[2][1] is %g\n", output[2 * size + 1]);
}

/* Compiled and then linked. */
static void tensor_relu(void) {
  cl_program object = from_text(source);
  CHECK(clCompileProgram(object, 0, NULL, NULL, 0, NULL, NULL, NULL, NULL));
  cl_program program = clLinkProgram(context, 0, NULL, NULL, 1, &object, NULL, NULL, NULL);
  cl_kernel fill = clCreateKernel(program, "fill", NULL);
  cl_kernel relu = clCreateKernel(program, "relu", NULL);
  float tensor[120] = {0};
  cl_mem memory = buffer(tensor, sizeof tensor);
  SET(fill, 0, memory);
  SET(relu, 0, memory);
  run(fill, 3, (size_t[]){5, 4, 6});
  run(relu, 1, (size_t[]){120});
  fetch(memory, tensor, sizeof tensor);
  printf("tensor[76] is %g and tensor[77] is %g\n", tensor[76], tensor[77]);
}

/* Behind macros that the host writes, and with more in the options. */
static void convolution_layer(void) {
  const char* pieces[] = {"#define PLANES 4\n#define IMAGE_SIZE 5\n", source};
  cl_program program = clCreateProgramWithSource(context, 2, pieces, NULL, NULL);
  CHECK(clBuildProgram(program, 0, NULL, "-D FILTER_SIZE=3", NULL, NULL));
  cl_kernel kernel = clCreateKernel(program, "convolution_layer", NULL);
  static float images[3200], filters[72], output[576];
  for (int image = 0; image < 32; ++image)
    for (int at = 0; at < 100; ++at)
      images[image * 100 + at] = image;
  for (int at = 0; at < 72; ++at)
    filters[at] = at < 36 ? 1 : 2;
  cl_mem memory[] = {buffer(images, sizeof images), buffer(filters, sizeof filters),
                     buffer(output, sizeof output)};
  for (int at = 0; at < 3; ++at)
    SET(kernel, at, memory[at]);
  run(kernel, 3, (size_t[]){9, 2, 32});
  fetch(memory[2], output, sizeof output);
  printf("image 31, filter 1 gives %g\n", output[575]);
}

int main(int argc, char** argv) {
  open_device();
  for (int at = 2; at < argc; ++at) {
    const char* name = argv[at];
    char path[4096];
    snprintf(path, sizeof path, "%s/%s.cl", argv[1], name);
    FILE* file = fopen(path, "r");
    if (!file)
      return 98;
    source[fread(source, 1, sizeof source - 1, file)] = '\0';
    fclose(file);
    if (strcmp(name, "vector_add") == 0)
      vector_add();
    else if (strcmp(name, "convolution") == 0)
      convolution();
    else if (strcmp(name, "tensor_relu") == 0)
      tensor_relu();
    else
      convolution_layer();
  }
  return 0;
}
