/* What real programs do, and must still be able to do under a layer. Usage: habits CASE... */
#include "host.h"

#include <CL/cl_icd.h>
#include <dlfcn.h>
#include <sys/resource.h>

#define EXTENSION(type, name) ((type)clGetExtensionFunctionAddressForPlatform(platform(), name))

static const char fill[] = "__kernel void fill(__global int* out) {\n"
                           "  int id = get_global_id(0);\n"
                           "  out[id] = id + OFFSET;\n"
                           "}\n";
static const char offset[] = "-DOFFSET=10";
static unsigned char binary[1 << 22];

static cl_platform_id platform(void) {
  cl_platform_id found = NULL;
  CHECK(clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &found, NULL));
  return found;
}

static cl_program built(cl_program program, const char* options) {
  CHECK(clBuildProgram(program, 0, NULL, options, NULL, NULL));
  return program;
}

/* Runs it on four zeros, and shows the last. */
static void report(const char* title, cl_kernel kernel) {
  int out[4] = {0};
  cl_mem memory = buffer(out, sizeof out);
  SET(kernel, 0, memory);
  run(kernel, 1, (size_t[]){4});
  fetch(memory, out, sizeof out);
  clReleaseMemObject(memory);
  printf("%s gives %d\n", title, out[3]);
  fflush(stdout);
}

static cl_kernel only_kernel(cl_program program) {
  cl_kernel kernel = NULL;
  CHECK(clCreateKernelsInProgram(program, 1, &kernel, NULL));
  return kernel;
}

static size_t fetch_binary(cl_program program) {
  size_t size = 0;
  CHECK(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL));
  CHECK(size > sizeof binary);
  CHECK(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof(void*), &(void*){binary}, NULL));
  return size;
}

static cl_program from_binary(size_t size) {
  const unsigned char* bytes = binary;
  return clCreateProgramWithBinary(context, 1, &device, &size, &bytes, NULL, NULL);
}

static size_t read_binary(const char* name) {
  FILE* file = fopen(name, "rb");
  const size_t size = file ? fread(binary, 1, sizeof binary, file) : 0;
  if (file)
    fclose(file);
  return size;
}

static void plain(void) {
  report("plain", only_kernel(built(from_text(fill), offset)));
}

/* A wrapper library keeps only the kernel, and asks it for its program. */
static void owner(void) {
  cl_program program = built(from_text(fill), offset);
  cl_kernel kernel = clCreateKernel(program, "fill", NULL);
  clReleaseProgram(program);
  cl_program asked = NULL;
  CHECK(clGetKernelInfo(kernel, CL_KERNEL_PROGRAM, sizeof(cl_program), &asked, NULL));
  char source[4096], options[4096];
  CHECK(clGetProgramInfo(asked, CL_PROGRAM_SOURCE, sizeof source, source, NULL));
  CHECK(clGetProgramBuildInfo(asked, device, CL_PROGRAM_BUILD_OPTIONS, sizeof options, options,
                              NULL));
  printf("the same program: %d, source: %d, options: %d; building again gives %d\n",
         asked == program, strcmp(source, fill) == 0, strcmp(options, offset) == 0,
         clBuildProgram(asked, 0, NULL, offset, NULL, NULL));
  report("owner", clCloneKernel(only_kernel(asked), NULL));
}

static void cache(void) {
  const size_t size = read_binary("fill.bin");
  cl_program program = size ? from_binary(size) : NULL;
  if (program)
    return report("the cached binary", only_kernel(built(program, NULL)));
  program = built(from_text(fill), offset);
  FILE* file = fopen("fill.bin", "wb");
  fwrite(binary, 1, fetch_binary(program), file);
  fclose(file);
  report("the source", only_kernel(program));
}

static void reload(void) {
  const size_t size = fetch_binary(built(from_text(fill), offset));
  report("reload", only_kernel(built(from_binary(size), NULL)));
}

static void many(void) {
  CHECK(setrlimit(RLIMIT_NOFILE, &(struct rlimit){256, 256}));
  for (int count = 0; count < 300; ++count)
    from_text(fill);
  report("many", only_kernel(built(from_text(fill), offset)));
}

static void child(void) {
  CHECK(system("./habits plain"));
}

static void abandon(void) {
  clReleaseEvent(clCreateUserEvent(context, NULL));
  report("abandon", only_kernel(built(from_text(fill), offset)));
}

static void lines(void) {
  const char* text = "#include \"here.h\"\n"
                     "__kernel void lines(__global int* out) {\n"
                     "  out[get_global_id(0)] = HERE;\n"
                     "}\n";
  report("lines", only_kernel(built(from_text(text), "-I .")));
}

static void made_up(void) {
  const char* text = "#line 20 \"/no/such/folder/made.cl\"\n"
                     "__kernel void made_up(__global int* out) {\n"
                     "  out[get_global_id(0)] = __LINE__;\n"
                     "}\n";
  report("made_up", only_kernel(built(from_text(text), NULL)));
}

static void units(void) {
  cl_program parts[] = {from_text("int big(void) { return BIG; }\n"),
                        from_text("#ifdef BIG\n#error\n#endif\nint big(void);\n"
                                  "__kernel void units(__global int* out) { out[3] = big(); }\n")};
  CHECK(clCompileProgram(parts[0], 0, NULL, "-DBIG=5000", 0, NULL, NULL, NULL, NULL));
  CHECK(clCompileProgram(parts[1], 0, NULL, NULL, 0, NULL, NULL, NULL, NULL));
  report("units", only_kernel(clLinkProgram(context, 0, NULL, "", 2, parts, NULL, NULL, NULL)));
}

static void images(void) {
  const char* text =
      "#define AT(image, place) read_imagei(image, place).x\n"
      "__kernel void images(__global int* out, image1d_buffer_t a, image1d_t b,\n"
      "                     image1d_array_t c, image2d_t d, image2d_array_t e, image3d_t f) {\n"
      "  out[3] = AT(a, 1) + AT(b, 1) + AT(c, (int2)1) + AT(d, (int2)1) + AT(e, (int4)1) +\n"
      "           AT(f, (int4)1);\n"
      "}\n";
  int pixels[4 * 8];
  for (int at = 0; at < 4 * 8; ++at)
    pixels[at] = at / 4;
  const cl_image_desc shapes[] = {
      {CL_MEM_OBJECT_IMAGE1D_BUFFER, 2, .buffer = buffer(pixels, sizeof pixels)},
      {CL_MEM_OBJECT_IMAGE1D, 2},
      {CL_MEM_OBJECT_IMAGE1D_ARRAY, 2, .image_array_size = 2},
      {CL_MEM_OBJECT_IMAGE2D, 2, 2},
      {CL_MEM_OBJECT_IMAGE2D_ARRAY, 2, 2, .image_array_size = 2},
      {CL_MEM_OBJECT_IMAGE3D, 2, 2, 2}};
  cl_kernel kernel = only_kernel(built(from_text(text), NULL));
  for (int at = 0; at < 6; ++at) {
    cl_mem image = clCreateImage(context, at ? CL_MEM_COPY_HOST_PTR : 0,
                                 &(cl_image_format){CL_RGBA, CL_SIGNED_INT32}, &shapes[at],
                                 at ? pixels : NULL, NULL);
    SET(kernel, 1 + at, image);
  }
  report("images", kernel);
}

static void counter(void) {
  const char* text = "__global int calls = 0;\n"
                     "__kernel void counter(__global int* out) {\n"
                     "  if (get_global_id(0) == 3)\n"
                     "    out[3] = ++calls;\n"
                     "}\n";
  cl_kernel kernel = only_kernel(built(from_text(text), "-cl-std=CL2.0"));
  report("counter", kernel);
  report("counter", kernel);
}

/* The headers disagree on the types of cl_khr_command_buffer, which is provisional. */
static void commands(void) {
  typedef void* (*create)(cl_uint, cl_command_queue*, void*, void*);
  typedef cl_int (*record)(void*, void*, void*, cl_kernel, cl_uint, void*, size_t*, void*, cl_uint,
                           void*, void*, void*);
  typedef cl_int (*finalize)(void*);
  typedef cl_int (*enqueue)(cl_uint, void*, void*, cl_uint, void*, void*);
  int out[4] = {0};
  cl_mem memory = buffer(out, sizeof out);
  cl_kernel kernel = only_kernel(built(from_text(fill), offset));
  SET(kernel, 0, memory);
  void* list = EXTENSION(create, "clCreateCommandBufferKHR")(1, &queue, NULL, NULL);
  CHECK(EXTENSION(record, "clCommandNDRangeKernelKHR")(list, NULL, NULL, kernel, 1, NULL,
                                                       (size_t[]){4}, NULL, 0, NULL, NULL, NULL));
  CHECK(EXTENSION(finalize, "clFinalizeCommandBufferKHR")(list));
  CHECK(EXTENSION(enqueue, "clEnqueueCommandBufferKHR")(0, NULL, list, 0, NULL, NULL));
  fetch(memory, out, sizeof out);
  printf("commands give %d\n", out[3]);
}

/* The argument is first a buffer, which is gone when Intel's extension replaces it. */
static void unified(void) {
  cl_kernel kernel = only_kernel(built(from_text(fill), offset));
  report("a buffer", kernel);
  int* out = EXTENSION(clSharedMemAllocINTEL_fn, "clSharedMemAllocINTEL")(context, device, NULL,
                                                                          4 * sizeof(int), 0, NULL);
  CHECK(
      EXTENSION(clSetKernelArgMemPointerINTEL_fn, "clSetKernelArgMemPointerINTEL")(kernel, 0, out));
  run(kernel, 1, (size_t[]){4});
  CHECK(clFinish(queue));
  printf("unified memory gives %d\n", out[3]);
}

static void spirv(void) {
  const size_t size = read_binary("fill.spv");
  report("spirv", only_kernel(built(clCreateProgramWithIL(context, binary, size, NULL), NULL)));
}

/* Starts the layer $LAYER as Khronos's loader does, on top of the device's own calls. */
static void loader(void) {
  typedef cl_int (*initialise)(cl_uint, const cl_icd_dispatch*, cl_uint*, const cl_icd_dispatch**,
                               const cl_ulong*);
  void* layer = dlopen(getenv("LAYER"), RTLD_NOW);
  const initialise start = (initialise)dlsym(layer, "clInitLayerWithProperties");
  const cl_icd_dispatch *below = *(const cl_icd_dispatch**)device, *calls = NULL;
  cl_uint count = 0;
  CHECK(start ? start(sizeof *below / sizeof(void*), below, &count, &calls, NULL) : -1);
  CHECK(calls->clFinish(queue));
  printf("the layer passes calls on\n");
}

int main(int argc, char** argv) {
#define CASE(name)                                                                                 \
  { #name, name }
  const struct {
    const char* name;
    void (*run)(void);
  } cases[] = {CASE(plain),    CASE(owner),   CASE(cache),   CASE(reload),
               CASE(many),     CASE(child),   CASE(abandon), CASE(lines),
               CASE(made_up),  CASE(units),   CASE(images),  CASE(counter),
               CASE(commands), CASE(unified), CASE(spirv),   CASE(loader)};
  open_device();
  for (int at = 1; at < argc; ++at)
    for (size_t which = 0; which < sizeof cases / sizeof *cases; ++which)
      if (strcmp(argv[at], cases[which].name) == 0)
        cases[which].run();
  return 0;
}
