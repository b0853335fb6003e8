/* Each argument names a use of buffers that only a whole program shows to be right or wrong. */
#include "host.h"

static const char source[] =
    "__kernel void shift(__global int* to, __global int* from) {\n"
    "  to[get_global_id(0)] = from[get_global_id(0) + 1];\n"
    "}\n"
    "__kernel void evens(__global int* to) { to[2 * get_global_id(0)] = 1; }\n"
    "__kernel void follow(__global int* to, __global ulong* links) {\n"
    "  *to = ((__global int*)*links)[4];\n"
    "}\n";
static cl_kernel shift, evens, follow;
static int numbers[1024];

static void launch(cl_command_queue into, cl_kernel kernel, size_t count) {
  CHECK(clEnqueueNDRangeKernel(into, kernel, 1, NULL, &count, NULL, 0, NULL, NULL));
}

static void shift_in(cl_command_queue into, cl_mem to, cl_mem from, size_t count) {
  SET(shift, 0, to);
  SET(shift, 1, from);
  launch(into, shift, count);
}

static cl_mem blank(cl_mem_flags flags, size_t count) {
  return clCreateBuffer(context, flags, count * sizeof(int), NULL, NULL);
}

static cl_mem part(cl_mem whole, size_t first, size_t count) {
  const cl_buffer_region region = {first * sizeof(int), count * sizeof(int)};
  return clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, NULL);
}

static void flags(void) {
  shift_in(queue, blank(CL_MEM_READ_ONLY, 4), buffer(numbers, sizeof numbers), 4);
}

static void never_written(void) {
  shift_in(queue, blank(0, 4), blank(0, 5), 4);
}

/* The first launch writes every second element, and a copy takes the gaps along. */
static void gaps(void) {
  cl_mem sparse = blank(0, 8), copy = blank(0, 8);
  SET(evens, 0, sparse);
  launch(queue, evens, 4);
  CHECK(clEnqueueCopyBuffer(queue, sparse, copy, sizeof(int), 0, 7 * sizeof(int), 0, NULL, NULL));
  shift_in(queue, blank(0, 4), copy, 4);
}

static void rows(void) {
  const size_t origin[3] = {0}, region[3] = {3 * sizeof(int), 2, 1};
  cl_mem pitched = blank(0, 8);
  CHECK(clEnqueueWriteBufferRect(queue, pitched, CL_TRUE, origin, origin, region, 4 * sizeof(int),
                                 0, 0, 0, numbers, 0, NULL, NULL));
  shift_in(queue, blank(0, 4), pitched, 4);
}

static void parts(void) {
  cl_mem whole = buffer(numbers, sizeof numbers);
  shift_in(queue, part(whole, 512, 4), part(whole, 0, 4), 4);
}

static void overlap(void) {
  cl_mem whole = buffer(numbers, sizeof numbers);
  shift_in(queue, part(whole, 256, 512), whole, 512);
}

/* The first COUNT of its 8 numbers are written. */
static int* shared_numbers(size_t count) {
  int* shared = clSVMAlloc(context, 0, 8 * sizeof(int), 0);
  CHECK(clEnqueueSVMMemcpy(queue, CL_TRUE, shared, numbers, count * sizeof(int), 0, NULL, NULL));
  return shared;
}

static void shared(void) {
  CHECK(clSetKernelArgSVMPointer(shift, 0, shared_numbers(4)));
  CHECK(clSetKernelArgSVMPointer(shift, 1, shared_numbers(8) + 5));
  launch(queue, shift, 4);
}

static void linked(void) {
  int* target = shared_numbers(5);
  cl_ulong link = (cl_ulong)target;
  cl_mem links = buffer(&link, sizeof link), to = blank(0, 1);
  SET(follow, 0, to);
  SET(follow, 1, links);
  CHECK(clSetKernelExecInfo(follow, CL_KERNEL_EXEC_INFO_SVM_PTRS, sizeof target, &target));
  launch(queue, follow, 1);
  link += sizeof(int);
  CHECK(clEnqueueWriteBuffer(queue, links, CL_TRUE, 0, sizeof link, &link, 0, NULL, NULL));
  launch(queue, follow, 1);
}

/* Two queues only read a buffer that is not const. */
static void sound(void) {
  cl_command_queue other = clCreateCommandQueue(context, device, 0, NULL);
  cl_mem from = buffer(numbers, sizeof numbers), to = blank(CL_MEM_WRITE_ONLY, 4);
  shift_in(queue, to, from, 4);
  shift_in(other, blank(0, 4), from, 4);
  CHECK(clFinish(other));
  fetch(to, numbers, 4 * sizeof(int));
  printf("the last is %d\n", numbers[3]);
}

static void unseen(void) {
  cl_platform_id platform = NULL;
  CHECK(clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform, NULL));
  if (clGetExtensionFunctionAddressForPlatform(platform, "clEnqueueCommandBufferKHR"))
    puts("the runtime has it");
  sound();
}

/* Nothing orders the read after the first write, which is by then the oldest of many. */
static void forgotten(void) {
  cl_mem memory = blank(0, 300);
  for (size_t at = 0; at < 300; ++at)
    CHECK(clEnqueueWriteBuffer(queue, memory, CL_FALSE, at * sizeof(int), sizeof(int), numbers, 0,
                               NULL, NULL));
  int first = 0;
  CHECK(clEnqueueReadBuffer(clCreateCommandQueue(context, device, 0, NULL), memory, CL_TRUE, 0,
                            sizeof first, &first, 0, NULL, NULL));
  sound();
}

int main(int count, char** words) {
  static const struct {
    const char* name;
    void (*act)(void);
  } acts[] = {{"flags", flags},        {"never_written", never_written},
              {"gaps", gaps},          {"rows", rows},
              {"parts", parts},        {"overlap", overlap},
              {"shared", shared},      {"linked", linked},
              {"sound", sound},        {"unseen", unseen},
              {"forgotten", forgotten}};
  open_device();
  for (int at = 0; at < 1024; ++at)
    numbers[at] = at;
  cl_program program = from_text(source);
  CHECK(clBuildProgram(program, 0, NULL, "", NULL, NULL));
  shift = clCreateKernel(program, "shift", NULL);
  evens = clCreateKernel(program, "evens", NULL);
  follow = clCreateKernel(program, "follow", NULL);
  for (int at = 1; at < count; ++at)
    for (size_t act = 0; act < sizeof acts / sizeof *acts; ++act)
      if (strcmp(words[at], acts[act].name) == 0)
        acts[act].act();
  CHECK(clFinish(queue));
  return 0;
}
