#include "cl_util.h"

#include "internal.h"

#include <errno.h>

static void exit_with(const cldbg_error* error) {
  fprintf(stderr, "error: %s\n", error->message);
  exit(EXIT_FAILURE);
}

void cldbg_exit_on_error(int code, const char* what, const char* file, int line) {
  if (code == CL_SUCCESS)
    return;
  fprintf(stderr, "%s:%d: error: %s: %s (%d)\n", file, line, what, get_clerror_string(code), code);
  exit(EXIT_FAILURE);
}

const char* get_clerror_string(int code) {
  const char* name = cldbg_error_name(code);
  return name ? name : "Unknown";
}

const char* read_file(const char* filename, size_t* size) {
  cldbg_error error;
  const char* content = cldbg_read_file(filename, size, &error);
  if (!content && errno != ENOENT)
    exit_with(&error);
  return content;
}

void save_program_binaries(cl_program program) {
  cldbg_error error;
  if (!cldbg_save_binaries(program, ".", &error))
    exit_with(&error);
}

/* Frees TEXT. */
static void print_field(int indent, const char* label, char* text) {
  printf("%*s%s: %s\n", indent, "", label, text ? text : "(unknown)");
  free(text);
}

static void print_device(cl_uint index, cl_device_id device) {
  static const struct {
    const char* label;
    cl_device_info what;
  } texts[] = {{"Name", CL_DEVICE_NAME},
               {"Vendor", CL_DEVICE_VENDOR},
               {"Version", CL_DEVICE_VERSION},
               {"Driver version", CL_DRIVER_VERSION},
               {"Language", CL_DEVICE_OPENCL_C_VERSION},
               {"Extensions", CL_DEVICE_EXTENSIONS}};
  printf("  Device %u\n", index);
  for (size_t at = 0; at < sizeof texts / sizeof *texts; ++at)
    print_field(4, texts[at].label, cldbg_device_string(device, texts[at].what, NULL));

  cl_uint units = 0;
  size_t group = 0;
  cl_ulong global_bytes = 0;
  cl_ulong local_bytes = 0;
  CHK(clGetDeviceInfo(device, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof units, &units, NULL));
  CHK(clGetDeviceInfo(device, CL_DEVICE_MAX_WORK_GROUP_SIZE, sizeof group, &group, NULL));
  CHK(clGetDeviceInfo(device, CL_DEVICE_GLOBAL_MEM_SIZE, sizeof global_bytes, &global_bytes, NULL));
  CHK(clGetDeviceInfo(device, CL_DEVICE_LOCAL_MEM_SIZE, sizeof local_bytes, &local_bytes, NULL));
  printf("    Compute units: %u\n    Largest work-group: %zu\n", units, group);
  printf("    Global memory: %llu bytes\n    Local memory: %llu bytes\n",
         (unsigned long long)global_bytes, (unsigned long long)local_bytes);
}

static void print_platform(cl_uint index, cl_platform_id platform) {
  printf("Platform %u\n", index);
  print_field(2, "Name", cldbg_platform_string(platform, CL_PLATFORM_NAME, NULL));
  print_field(2, "Vendor", cldbg_platform_string(platform, CL_PLATFORM_VENDOR, NULL));
  print_field(2, "Version", cldbg_platform_string(platform, CL_PLATFORM_VERSION, NULL));
  print_field(2, "Extensions", cldbg_platform_string(platform, CL_PLATFORM_EXTENSIONS, NULL));
  cldbg_error error;
  cl_uint count = 0;
  cl_device_id* devices = cldbg_devices(platform, &count, &error);
  if (!devices)
    exit_with(&error);
  for (cl_uint at = 0; at < count; ++at)
    print_device(at, devices[at]);
  free(devices);
}

void print_clinfo(void) {
  cldbg_error error;
  cl_uint count = 0;
  cl_platform_id* platforms = cldbg_platforms(&count, &error);
  if (!platforms)
    exit_with(&error);
  for (cl_uint at = 0; at < count; ++at)
    print_platform(at, platforms[at]);
  free(platforms);
}
