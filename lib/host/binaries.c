#define _GNU_SOURCE
#include "internal.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static bool ask(cl_program program, cl_program_info what, size_t size, void* answer,
                cldbg_error* error) {
  return cldbg_succeeded(clGetProgramInfo(program, what, size, answer, NULL), "clGetProgramInfo",
                         error);
}

static bool runs_on(cl_context context, const cldbg_binary* binary, cl_device_id device) {
  const unsigned char* bytes = binary->bytes;
  cl_program loaded =
      clCreateProgramWithBinary(context, 1, &device, &binary->size, &bytes, NULL, NULL);
  if (loaded)
    clReleaseProgram(loaded);
  return loaded != NULL;
}

static bool is_settled(cl_context context, const cldbg_binary* binary) {
  return binary->bytes && runs_on(context, binary, binary->device);
}

/* Exchanges STRAY's bytes with those of a device that takes them and still lacks its own. */
static bool move_to_owner(cl_context context, cldbg_binaries* binaries, cldbg_binary* stray) {
  for (size_t at = 0; at < binaries->count; ++at) {
    const cldbg_binary owner = binaries->items[at];
    if (runs_on(context, stray, owner.device) && !is_settled(context, &owner)) {
      binaries->items[at] = (cldbg_binary){owner.device, stray->bytes, stray->size};
      *stray = (cldbg_binary){stray->device, owner.bytes, owner.size};
      return true;
    }
  }
  return false;
}

/* PoCL 3 lists binaries in the order of the build's devices, and not of the program's. */
static bool sort_by_owner(cl_program program, cldbg_binaries* binaries, cldbg_error* error) {
  cl_context context = NULL;
  if (!ask(program, CL_PROGRAM_CONTEXT, sizeof(cl_context), &context, error))
    return false;
  for (size_t at = 0; binaries->count > 1 && at < binaries->count; ++at) {
    cldbg_binary* binary = &binaries->items[at];
    for (bool moved = true; moved && binary->bytes && !is_settled(context, binary);)
      moved = move_to_owner(context, binaries, binary);
  }
  return true;
}

static bool fetch(cl_program program, cldbg_binaries* binaries, cldbg_error* error) {
  const size_t count = binaries->count;
  cl_device_id* devices = cldbg_allocate(count, sizeof(cl_device_id), error);
  size_t* sizes = cldbg_allocate(count, sizeof *sizes, error);
  unsigned char** contents = cldbg_allocate(count, sizeof *contents, error);
  bool good = devices && sizes && contents &&
              ask(program, CL_PROGRAM_DEVICES, count * sizeof(cl_device_id), devices, error) &&
              ask(program, CL_PROGRAM_BINARY_SIZES, count * sizeof *sizes, sizes, error);
  for (size_t at = 0; good && at < count; ++at) {
    if (sizes[at] > 0)
      good = (contents[at] = cldbg_allocate(sizes[at], 1, error)) != NULL;
    binaries->items[at] = (cldbg_binary){devices[at], contents[at], sizes[at]};
  }
  good = good && ask(program, CL_PROGRAM_BINARIES, count * sizeof *contents, contents, error);
  free(contents);
  free(sizes);
  free(devices);
  return good;
}

cldbg_binaries* cldbg_binaries_create(cl_program program, cldbg_error* error) {
  cl_uint count = 0;
  if (!ask(program, CL_PROGRAM_NUM_DEVICES, sizeof count, &count, error))
    return NULL;
  cldbg_binaries* binaries = cldbg_allocate(0, sizeof *binaries, error);
  if (binaries && (binaries->items = cldbg_allocate(count, sizeof *binaries->items, error))) {
    binaries->count = count;
    if (fetch(program, binaries, error) && sort_by_owner(program, binaries, error))
      return binaries;
  }
  cldbg_binaries_destroy(binaries);
  return NULL;
}

void cldbg_binaries_destroy(cldbg_binaries* binaries) {
  if (!binaries)
    return;
  for (size_t at = 0; at < binaries->count; ++at)
    free(binaries->items[at].bytes);
  free(binaries->items);
  free(binaries);
}

static bool make_folders(const char* folder, cldbg_error* error) {
  char* path = cldbg_format(error, "%s/", folder);
  bool good = path != NULL;
  for (char* end = path; good && (end = strchr(end + 1, '/')); *end = '/') {
    *end = '\0';
    if (mkdir(path, 0777) != 0 && errno != EEXIST)
      good = cldbg_fail(error, CL_INVALID_VALUE, "%s: cannot create: %s", path, strerror(errno));
  }
  free(path);
  return good;
}

static bool write_bytes(const char* path, const cldbg_binary* binary, cldbg_error* error) {
  FILE* stream = fopen(path, "wbe");
  const bool written = stream && fwrite(binary->bytes, binary->size, 1, stream) == 1;
  if (stream && fclose(stream) == 0 && written)
    return true;
  cldbg_fail(error, CL_INVALID_VALUE, "%s: cannot write: %s", path, strerror(errno));
  if (stream)
    remove(path);
  return false;
}

static bool save(const cldbg_binary* binary, size_t index, const char* folder, cldbg_error* error) {
  char* name = cldbg_device_string(binary->device, CL_DEVICE_NAME, error);
  if (!name)
    return false;
  for (char* at = name; *at; ++at)
    if (!isalnum((unsigned char)*at) && *at != '-')
      *at = '_';
  char* path = cldbg_format(error, "%s/%zu-%.200s.bin", folder, index, name);
  const bool saved = path && write_bytes(path, binary, error);
  free(path);
  free(name);
  return saved;
}

bool cldbg_save_binaries(cl_program program, const char* folder, cldbg_error* error) {
  if (!*folder)
    return cldbg_fail(error, CL_INVALID_VALUE, "the folder for binaries has an empty name");
  cldbg_binaries* binaries = cldbg_binaries_create(program, error);
  bool good = binaries && make_folders(folder, error);
  size_t saved = 0;
  for (size_t at = 0; good && at < binaries->count; ++at)
    if (binaries->items[at].bytes) {
      good = save(&binaries->items[at], at, folder, error);
      ++saved;
    }
  cldbg_binaries_destroy(binaries);
  return good && (saved > 0 || cldbg_fail(error, CL_INVALID_PROGRAM_EXECUTABLE,
                                          "the program is not built for any device"));
}
