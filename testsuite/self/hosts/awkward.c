/* Uses of OpenCL that a layer can get wrong. Usage: awkward CASE... It ends with status 7. */
#include "host.h"

#include <pthread.h>

#define TEXT(...) #__VA_ARGS__

/* GDB 13 reads "break triples" as if the name were that of this variable's type. */
cl_kernel triples;

static cl_kernel build(const char* text, const char* options, const char* name) {
  cl_program program = from_text(text);
  CHECK(clBuildProgram(program, 0, NULL, options, NULL, NULL));
  cl_kernel kernel = clCreateKernel(program, name, NULL);
  clReleaseProgram(program);
  return kernel;
}

static const char scale[] = "__kernel void scale(__global int* data, __global const int* from) {\n"
                            "  int value = from[get_global_id(0)] * FACTOR;\n"
                            "  data[get_global_id(0)] = value;\n"
                            "}\n";

static void* scale_in_thread(void* options) {
  cl_command_queue own = clCreateCommandQueue(context, device, 0, NULL);
  cl_kernel kernel = build(scale, options, "scale");
  int data[4] = {1, 2, 3, 4};
  cl_mem memory = buffer(data, sizeof data);
  SET(kernel, 0, memory);
  SET(kernel, 1, memory);
  CHECK(clEnqueueNDRangeKernel(own, kernel, 1, NULL, (size_t[]){4}, NULL, 0, NULL, NULL));
  CHECK(clEnqueueReadBuffer(own, memory, CL_TRUE, 0, sizeof data, data, 0, NULL, NULL));
  return (void*)(size_t)data[3];
}

static void threads(void) {
  pthread_t first, second;
  void *ten, *hundred;
  pthread_create(&first, NULL, scale_in_thread, "-DFACTOR=10");
  pthread_create(&second, NULL, scale_in_thread, "-DFACTOR=100");
  pthread_join(first, &ten);
  pthread_join(second, &hundred);
  printf("threads give %zu and %zu\n", (size_t)ten, (size_t)hundred);
}

static void linked(void) {
  cl_program header = from_text("int triple(int n);\n");
  const char* name = "own/triple.h";
  cl_program parts[] = {
      from_text("#include \"own/triple.h\"\n"
                "int triple(int n) {\n  int result = n * THREE;\n  return result;\n}\n"),
      from_text("#include \"own/triple.h\"\n"
                "__kernel void triples(__global int* data) {\n"
                "  data[get_global_id(0)] = triple(get_global_id(0));\n}\n")};
  for (int at = 0; at < 2; ++at)
    CHECK(clCompileProgram(parts[at], 0, NULL, "-DTHREE=3", 1, &header, &name, NULL, NULL));
  cl_program program = clLinkProgram(context, 0, NULL, "", 2, parts, NULL, NULL, NULL);
  cl_kernel kernel = clCreateKernel(program, "triples", NULL);
  int data[4] = {0};
  cl_mem memory = buffer(data, sizeof data);
  SET(kernel, 0, memory);
  run(kernel, 1, (size_t[]){4});
  fetch(memory, data, sizeof data);
  printf("linked gives %d\n", data[3]);
}

static void CL_CALLBACK on_built(cl_program program, void* calls) {
  (void)program;
  ++*(_Atomic int*)calls;
}

/* What the program can ask about its own build. */
static void queries(void) {
  _Atomic int calls = 0;
  cl_program program = from_text(scale);
  CHECK(clBuildProgram(program, 0, NULL, "-DFACTOR=2", on_built, &calls));
  while (calls == 0) {
  }
  char text[4096];
  CHECK(clGetProgramInfo(program, CL_PROGRAM_SOURCE, sizeof text, text, NULL));
  printf("the source is %s", strcmp(text, scale) == 0 ? "mine" : text);
  CHECK(clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_OPTIONS, sizeof text, text, NULL));
  printf(", the options are '%s', calls: %d\n", text, calls);
  cl_program broken = from_text("__kernel void k(void) {\n  nonsense;\n}\n");
  printf("a broken build gives %d\n", clBuildProgram(broken, 0, NULL, NULL, NULL, NULL));
}

/* Every kind of argument, and a source that is all on one line. */
static void arguments(void) {
  cl_kernel kernel =
      build(TEXT(
                typedef struct {
                  char tag;
                  float weight;
                } item;
                __kernel void blend(__read_only image2d_t in, sampler_t nearest, item it,
                                    int3 shift, __local float* scratch, __global float* hidden,
                                    __global int* none, __global float* out) {
                  int x = get_global_id(0);
                  scratch[0] = read_imagef(in, nearest, (int2)(x, 1)).y;
                  out[x] = scratch[0] * it.weight + shift.z + hidden[x] + (none == 0);
                }),
            NULL, "blend");
  float pixels[16], hidden[2] = {100, 200}, out[2] = {0};
  for (int at = 0; at < 16; ++at)
    pixels[at] = at;
  const cl_image_desc shape = {CL_MEM_OBJECT_IMAGE2D, 2, 2};
  cl_mem memory[] = {
      clCreateImage(context, CL_MEM_COPY_HOST_PTR, &(cl_image_format){CL_RGBA, CL_FLOAT}, &shape,
                    pixels, NULL),
      clCreateBuffer(context, CL_MEM_COPY_HOST_PTR | CL_MEM_HOST_NO_ACCESS, 8, hidden, NULL), NULL,
      buffer(out, sizeof out)};
  cl_sampler sampler = clCreateSampler(context, 0, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST, NULL);
  const struct {
    char tag;
    float weight;
  } item = {'a', 0.5f};
  const cl_int3 shift = {{1, 2, 3}};
  SET(kernel, 0, memory[0]);
  SET(kernel, 1, sampler);
  SET(kernel, 2, item);
  SET(kernel, 3, shift);
  CHECK(clSetKernelArg(kernel, 4, 8, NULL));
  for (int at = 1; at < 4; ++at)
    SET(kernel, 4 + at, memory[at]);
  CHECK(
      clEnqueueNDRangeKernel(queue, kernel, 1, NULL, (size_t[]){2}, (size_t[]){1}, 0, NULL, NULL));
  fetch(memory[3], out, sizeof out);
  printf("blend gives %g\n", out[1]);
}

/* Launches that cannot be waited for, or repeated. */
static void obstacles(void) {
  cl_kernel kernel = build(scale, "-DFACTOR=10", "scale");
  int data[4] = {1, 2, 3, 4};
  cl_mem memory = buffer(data, sizeof data);
  SET(kernel, 0, memory);
  SET(kernel, 1, memory);
  cl_event go = clCreateUserEvent(context, NULL);
  CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, (size_t[]){4}, NULL, 1, &go, NULL));
  CHECK(clSetUserEventStatus(go, CL_COMPLETE));
  cl_mem part = clCreateSubBuffer(memory, 0, CL_BUFFER_CREATE_TYPE_REGION,
                                  &(cl_buffer_region){0, sizeof(int)}, NULL);
  SET(kernel, 1, part);
  run(kernel, 1, (size_t[]){1});
  fetch(memory, data, sizeof data);
  printf("obstacles give %d\n", data[3]);
}

static void crash(void) {
  cl_kernel kernel = build("__kernel void crash(__global int* data) {\n"
                           "  if (get_global_id(0) == 2)\n"
                           "    *data = 1;\n"
                           "}\n",
                           NULL, "crash");
  cl_mem none = NULL;
  SET(kernel, 0, none);
  run(kernel, 1, (size_t[]){4});
  clFinish(queue);
}

int main(int argc, char** argv) {
  const struct {
    const char* name;
    void (*run)(void);
  } cases[] = {{"threads", threads},     {"linked", linked},       {"queries", queries},
               {"arguments", arguments}, {"obstacles", obstacles}, {"crash", crash}};
  open_device();
  for (int at = 1; at < argc; ++at)
    for (size_t which = 0; which < sizeof cases / sizeof *cases; ++which)
      if (strcmp(argv[at], cases[which].name) == 0)
        cases[which].run();
  return 7;
}
