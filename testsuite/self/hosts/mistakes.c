/* Each argument names a mistake of a host's, or a right way that looks like one. */
#include "host.h"

static const char source[] = "__kernel void fill(__global int* out, int value) {\n"
                             "  out[get_global_id(0)] = value;\n"
                             "}\n"
                             "__kernel void peek(__global const int* in) {}\n";
static const size_t four = 4;
static cl_kernel fill, peek;
static cl_command_queue other, unordered;
static cl_mem memory;
static int numbers[4];

static cl_event launch(cl_command_queue into, cl_kernel kernel) {
  const int seven = 7;
  cl_event done;
  SET(kernel, 0, memory);
  if (kernel == fill)
    SET(kernel, 1, seven);
  CHECK(clEnqueueNDRangeKernel(into, kernel, 1, NULL, &four, NULL, 0, NULL, &done));
  CHECK(clFlush(into));
  return done;
}

static void read_in(cl_command_queue from, const cl_event* after) {
  CHECK(clEnqueueReadBuffer(from, memory, CL_TRUE, 0, sizeof numbers, numbers, after != NULL, after,
                            NULL));
}

static void write_half(cl_command_queue into, size_t half) {
  CHECK(clEnqueueWriteBuffer(into, memory, CL_FALSE, 8 * half, 8, numbers, 0, NULL, NULL));
}

static void failed_calls(void) {
  const double wide = 2;
  const size_t three = 3;
  clSetKernelArg(fill, 1, sizeof wide, &wide);
  clCreateBuffer(context, 0, 0, NULL, NULL);
  launch(queue, fill);
  clEnqueueNDRangeKernel(queue, fill, 1, NULL, &four, &three, 0, NULL, NULL);
  launch(queue, fill);
}

static void two_queues(void) {
  launch(queue, fill);
  read_in(other, NULL);
}

static void out_of_order(void) {
  launch(unordered, fill);
  launch(unordered, peek);
}

static void unwritten(void) {
  write_half(queue, 0);
  CHECK(clEnqueueReadBuffer(queue, memory, CL_TRUE, 8, 8, numbers + 2, 0, NULL, NULL));
}

static void orderly(void) {
  write_half(queue, 0);
  write_half(other, 1);
  CHECK(clFinish(queue));
  CHECK(clFinish(other));
  launch(queue, peek);
  read_in(other, NULL);
  CHECK(clFinish(queue));

  cl_event done = launch(queue, fill);
  read_in(other, &done);
  done = launch(queue, fill);
  CHECK(clWaitForEvents(1, &done));
  read_in(other, NULL);
  launch(queue, fill);
  read_in(queue, NULL);
  read_in(other, NULL);
  launch(queue, fill);
  CHECK(clEnqueueMarkerWithWaitList(queue, 0, NULL, &done));
  CHECK(clFlush(queue));
  read_in(other, &done);
  launch(unordered, fill);
  CHECK(clEnqueueBarrierWithWaitList(unordered, 0, NULL, NULL));
  read_in(unordered, NULL);
  clGetDeviceInfo(device, 0, 0, NULL, NULL);
}

int main(int count, char** words) {
  static const struct {
    const char* name;
    void (*act)(void);
  } acts[] = {{"failed_calls", failed_calls},
              {"two_queues", two_queues},
              {"out_of_order", out_of_order},
              {"unwritten", unwritten},
              {"orderly", orderly}};
  open_device();
  other = clCreateCommandQueue(context, device, 0, NULL);
  unordered = clCreateCommandQueue(context, device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, NULL);
  cl_program program = from_text(source);
  CHECK(clBuildProgram(program, 0, NULL, "", NULL, NULL));
  fill = clCreateKernel(program, "fill", NULL);
  peek = clCreateKernel(program, "peek", NULL);
  for (int at = 1; at < count; ++at)
    for (size_t act = 0; act < sizeof acts / sizeof *acts; ++act)
      if (strcmp(words[at], acts[act].name) == 0) {
        memory = clCreateBuffer(context, 0, sizeof numbers, NULL, NULL);
        acts[act].act();
        CHECK(clFinish(queue) | clFinish(other) | clFinish(unordered));
      }
  return 0;
}
