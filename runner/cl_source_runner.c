/* Runs "testkernel" from the file that -DCL_SOURCE=FILE names, over 16 work-items, and checks that
   it set all 16 ints to 1. Exit status: 0, it did; 1, it did not, or did not build; 2, it could
   not be run. */

#if defined CL_SOURCE_LINKED
/* Tests compile this file once, and each links it with the path of its own kernel. */
extern char source_spelling[];
#elif !defined CL_SOURCE
#error "compile with -DCL_SOURCE=FILE"
#else
/* A bare path is expanded like any macro, so it is read before a header defines anything, and
   without the names that the compiler defines. */
#undef linux
#undef unix
#undef i386
#define SPELL(...) #__VA_ARGS__
#define SPELL_EXPANDED(...) SPELL(__VA_ARGS__)
static char source_spelling[] = SPELL_EXPANDED(CL_SOURCE);
#endif

#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include "cldbg_host.h"

#include <libgen.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { work_items = 16, exit_failed = 1, exit_cannot_run = 2 };

static const char usage[] =
    "usage: %s [--save-binaries FOLDER] [--build-options OPTIONS] [--local 1|2|4|8|16]\n"
    "CLDBG_PLATFORM, CLDBG_DEVICE and CLDBG_DEVICE_TYPE choose the device.\n";

struct options {
  const char* binaries_folder;
  const char* build_options;
  size_t local_size;
};

__attribute__((format(printf, 3, 4), noreturn)) static void stop(int status, const char* stage,
                                                                 const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  fprintf(stderr, "cldbg: stage %s: ", stage);
  vfprintf(stderr, format, arguments);
  fputc('\n', stderr);
  va_end(arguments);
  exit(status);
}

static void check(cl_int code, const char* call) {
  const char* name = cldbg_error_name(code);
  if (code != CL_SUCCESS)
    stop(exit_cannot_run, "launch", "%s: %s (%d)", call, name ? name : "unknown error", code);
}

static const char* source_path(void) {
  if (source_spelling[0] != '"')
    return source_spelling;
  char* end = source_spelling;
  for (const char* at = source_spelling + 1; *at != '"'; ++at)
    *end++ = *at == '\\' ? *++at : *at;
  *end = '\0';
  return source_spelling;
}

static struct options read_options(int argc, char** argv) {
  /* In larger groups, some runtimes show each private variable as an array. */
  struct options options = {NULL, NULL, 1};
  bool valid = argc % 2 == 1;
  for (int at = 1; valid && at < argc; at += 2) {
    if (strcmp(argv[at], "--save-binaries") == 0) {
      options.binaries_folder = argv[at + 1];
    } else if (strcmp(argv[at], "--build-options") == 0) {
      options.build_options = argv[at + 1];
    } else {
      char* end = NULL;
      options.local_size = strtoul(argv[at + 1], &end, 10);
      valid = strcmp(argv[at], "--local") == 0 && *end == '\0' && options.local_size > 0 &&
              work_items % options.local_size == 0;
    }
  }
  if (!valid) {
    const bool asked = strcmp(argv[1], "--help") == 0;
    fprintf(asked ? stdout : stderr, usage, argv[0]);
    exit(asked ? EXIT_SUCCESS : exit_cannot_run);
  }
  return options;
}

static cl_program build(cl_context context, cl_device_id device, const char* path,
                        const char* extra_options) {
  cldbg_error error;
  cl_program program = cldbg_create_program(context, path, &error);
  const unsigned flags = CLDBG_BUILD_WERROR | CLDBG_BUILD_DEBUG | CLDBG_BUILD_EXTENSIONS;
  char* options = program ? cldbg_build_options(device, flags, extra_options, &error) : NULL;
  if (!options)
    stop(exit_cannot_run, "build", "%s", error.message);
  char* real_path = realpath(path, NULL);
  if (!cldbg_build_program(program, device, options, real_path ? dirname(real_path) : NULL,
                           &error)) {
    const char* log = cldbg_build_log(program, device, NULL);
    fprintf(stderr, "%s\n", log ? log : "");
    stop(exit_failed, "build", "%s does not build: %s", path, error.message);
  }
  free(real_path);
  free(options);
  return program;
}

static void launch(cl_context context, cl_device_id device, cl_program program, size_t local_size,
                   cl_int* results) {
  const size_t global_size = work_items;
  const size_t bytes = work_items * sizeof *results;
  cl_int code = CL_SUCCESS;
  cl_kernel kernel = clCreateKernel(program, "testkernel", &code);
  check(code, "clCreateKernel(\"testkernel\")");
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, &code);
  check(code, "clCreateCommandQueue");
  cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, bytes, results, &code);
  check(code, "clCreateBuffer");
  check(clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer), "clSetKernelArg");
  check(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &global_size, &local_size, 0, NULL, NULL),
        "clEnqueueNDRangeKernel");
  check(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, bytes, results, 0, NULL, NULL),
        "clEnqueueReadBuffer");
  clReleaseMemObject(buffer);
  clReleaseCommandQueue(queue);
  clReleaseKernel(kernel);
}

int main(int argc, char** argv) {
  const struct options options = read_options(argc, argv);
  const char* path = source_path();

  cldbg_serialize_work_items();
  cldbg_error error;
  cldbg_device_choice choice;
  cl_device_id device =
      cldbg_choice_from_environment(&choice, &error) ? cldbg_choose_device(&choice, &error) : NULL;
  if (!device)
    stop(exit_cannot_run, "platform", "%s", error.message);
  cl_int code = CL_SUCCESS;
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &code);
  check(code, "clCreateContext");

  cl_program program = build(context, device, path, options.build_options);
  cl_int results[work_items] = {0};
  launch(context, device, program, options.local_size, results);
  /* After the launch, the binary also holds the code made for this group size. */
  if (options.binaries_folder && !cldbg_save_binaries(program, options.binaries_folder, &error))
    stop(exit_cannot_run, "binaries", "%s", error.message);
  clReleaseProgram(program);
  clReleaseContext(context);

  int wrong = 0;
  for (int at = 0; at < work_items; ++at)
    if (results[at] != 1) {
      fprintf(stderr, "%s: element %d is %d, not 1\n", path, at, results[at]);
      ++wrong;
    }
  if (wrong > 0)
    stop(exit_failed, "result", "%d of %d elements are wrong", wrong, work_items);
  return EXIT_SUCCESS;
}
