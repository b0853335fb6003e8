#define _GNU_SOURCE
#include "internal.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool print_extension_macros(FILE* options, cl_device_id device, cldbg_error* error) {
  char* extensions = cldbg_device_string(device, CL_DEVICE_EXTENSIONS, error);
  if (!extensions)
    return false;
  for (char *rest = extensions, *word; (word = strsep(&rest, " "));)
    if (*word)
      fprintf(options, " -D HAVE_%s", word);
  free(extensions);
  return true;
}

char* cldbg_build_options(cl_device_id device, unsigned flags, const char* extra,
                          cldbg_error* error) {
  char* text = NULL;
  size_t length = 0;
  FILE* options = open_memstream(&text, &length);
  if (!options) {
    cldbg_fail(error, CL_OUT_OF_HOST_MEMORY, "out of memory");
    return NULL;
  }
  if (flags & CLDBG_BUILD_WERROR)
    fputs(" -Werror", options);
  if (flags & CLDBG_BUILD_DEBUG)
    fprintf(options, " -cl-opt-disable %s", cldbg_device_profile(device)->debug_options);
  const bool complete =
      !(flags & CLDBG_BUILD_EXTENSIONS) || print_extension_macros(options, device, error);
  if (extra && *extra)
    fprintf(options, " %s", extra);
  fclose(options);
  char* result = complete ? cldbg_format(error, "%s", length > 0 ? text + 1 : "") : NULL;
  free(text);
  return result;
}

static bool is_text(const char* path, const char* text, size_t size, cldbg_error* error) {
  if (strlen(text) == size)
    return true;
  size_t line = 1;
  for (const char* at = text; *at; ++at)
    line += *at == '\n';
  return cldbg_fail(error, CL_INVALID_VALUE,
                    "%s:%zu: a NUL byte: the file is binary or UTF-16; save it as UTF-8", path,
                    line);
}

/* Without AVX-512, Clang warns at each use of a built-in on 64 bytes, and -Werror would refuse a
   sound kernel. PoCL takes no -Wno-psabi. */
static const char quiet_about_abi[] = "#ifdef __has_warning\n"
                                      "#if __has_warning(\"-Wpsabi\")\n"
                                      "#pragma clang diagnostic ignored \"-Wpsabi\"\n"
                                      "#endif\n"
                                      "#endif";

cl_program cldbg_create_program(cl_context context, const char* path, cldbg_error* error) {
  size_t size = 0;
  char* text = cldbg_read_file(path, &size, error);
  char* real_path = realpath(path, NULL);
  const char* name = real_path ? real_path : path;
  char* prelude = text && is_text(path, text, size, error)
                      ? cldbg_name_source(name, quiet_about_abi, error)
                      : NULL;
  char* source = prelude ? cldbg_name_source(name, text, error) : NULL;
  cl_program program = NULL;
  if (source) {
    cl_int code = CL_SUCCESS;
    program = clCreateProgramWithSource(context, 2, (const char*[]){prelude, source}, NULL, &code);
    cldbg_succeeded(code, "clCreateProgramWithSource", error);
  }
  free(source);
  free(prelude);
  free(real_path);
  free(text);
  return program;
}

/* Takes OPTIONS, and returns those to build with. */
static char* against_stale_lines(cl_program program, char* options, cldbg_error* error) {
  size_t size = 0;
  if (!options || !(strncmp(options, "-g", 2) == 0 || strstr(options, " -g")) ||
      clGetProgramInfo(program, CL_PROGRAM_SOURCE, 0, NULL, &size) != CL_SUCCESS || size <= 1)
    return options;
  char* source = cldbg_allocate(size, 1, error);
  const bool has_source =
      source && cldbg_succeeded(clGetProgramInfo(program, CL_PROGRAM_SOURCE, size, source, NULL),
                                "clGetProgramInfo", error);
  char* extended = has_source ? cldbg_options_with_digest(source, options, error) : NULL;
  free(source);
  free(options);
  return extended;
}

bool cldbg_build_program(cl_program program, cl_device_id device, const char* options,
                         const char* include_folder, cldbg_error* error) {
  if (!options)
    options = "";
  char* folder = include_folder ? cldbg_plain_folder(include_folder, error) : NULL;
  if (include_folder && !folder)
    return false;
  char* all_options =
      cldbg_format(error, "%s%s%s", options, folder ? " -I " : "", folder ? folder : "");
  all_options = against_stale_lines(program, all_options, error);
  const bool built =
      all_options && cldbg_succeeded(clBuildProgram(program, 1, &device, all_options, NULL, NULL),
                                     "clBuildProgram", error);
  free(folder);
  free(all_options);
  return built;
}

char* cldbg_build_log(cl_program program, cl_device_id device, cldbg_error* error) {
  const char* call = "clGetProgramBuildInfo";
  size_t size = 0;
  if (!cldbg_succeeded(clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size),
                       call, error))
    return NULL;
  char* log = cldbg_allocate(size, 1, error);
  if (log &&
      cldbg_succeeded(clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, size, log, NULL),
                      call, error))
    return log;
  free(log);
  return NULL;
}
