/* The one table of what differs between runtimes. */
#define _GNU_SOURCE
#include "internal.h"

#include <stdlib.h>
#include <string.h>

static const cldbg_profile profiles[] = {
    {.name = "pocl",
     .platform_name = "Portable Computing Language",
     .debug_options = "-g",
     .runs_on_host = true,
     .serial_environment = "POCL_MAX_PTHREAD_COUNT=1 POCL_CPU_MAX_CU_COUNT=1",
     /* Its kernel cache has CACHE/AB/HASH/KERNEL/SIZE/KERNEL.so. */
     .kernel_objects = "/[A-Z][A-Z]/[A-Z][A-Z]*/.*[.]so$",
     .compiles_at_launch = true},
    {.name = "intel",
     .platform_name = "Intel(R) OpenCL",
     .debug_options = "-g",
     .runs_on_host = true,
     .serial_environment = "DPCPP_CPU_NUM_CUS=1",
     /* It hands kernels to the debugger through the JIT interface. */
     .kernel_objects = "libintelocl"},
    {.name = "nvidia",
     .platform_name = "NVIDIA CUDA",
     .debug_options = "-g -nv-line-info", /* With -g alone, its PTX has no lines. */
     .serial_environment = "",
     .kernel_objects = ""},
    {.name = "oclgrind",
     .platform_name = "Oclgrind",
     .debug_options = "", /* It rejects -g. */
     .serial_environment = "",
     .kernel_objects = ""},
    {.name = "unknown",
     .platform_name = "",
     .debug_options = "-g",
     .runs_on_host = true,
     .serial_environment = "",
     .kernel_objects = "."},
};
enum { profile_count = sizeof profiles / sizeof *profiles };

const cldbg_profile* cldbg_profiles(size_t* count) {
  *count = profile_count;
  return profiles;
}

const cldbg_profile* cldbg_device_profile(cl_device_id device) {
  char* name = cldbg_platform_string(cldbg_device_platform(device, NULL), CL_PLATFORM_NAME, NULL);
  const cldbg_profile* profile = profiles;
  while (!strstr(name ? name : "", profile->platform_name))
    ++profile;
  free(name);
  return profile;
}

char* cldbg_runtime_version(cl_device_id device, cldbg_error* error) {
  char* text = cldbg_device_string(device, CL_DRIVER_VERSION, error);
  if (text) {
    const char* start = text + strcspn(text, "0123456789");
    size_t length = strspn(start, "0123456789.");
    while (length > 0 && start[length - 1] == '.')
      --length;
    memmove(text, start, length);
    text[length] = '\0';
  }
  return text;
}

void cldbg_serialize_work_items(void) {
  for (size_t at = 0; at < profile_count; ++at) {
    char* settings = strdup(profiles[at].serial_environment);
    for (char *rest = settings, *value; (value = strsep(&rest, " "));) {
      const char* name = strsep(&value, "=");
      if (value)
        setenv(name, value, 0);
    }
    free(settings);
  }
}
