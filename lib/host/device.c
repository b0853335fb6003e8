#define _GNU_SOURCE
#include "internal.h"

#include <CL/cl_ext.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

cl_platform_id* cldbg_platforms(cl_uint* count, cldbg_error* error) {
  *count = 0;
  const cl_int code = clGetPlatformIDs(0, NULL, count);
  if (code == CL_PLATFORM_NOT_FOUND_KHR || (code == CL_SUCCESS && *count == 0)) {
    const char* failure = cldbg_load_failure();
    if (failure)
      cldbg_fail(error, CL_PLATFORM_NOT_FOUND_KHR, "no OpenCL platform: a runtime cannot load: %s",
                 failure);
    else
      cldbg_fail(error, CL_PLATFORM_NOT_FOUND_KHR,
                 "no OpenCL platform: install a runtime (Debian package: pocl-opencl-icd)%s",
                 getenv("OCL_ICD_VENDORS") ? " or check OCL_ICD_VENDORS" : "");
    return NULL;
  }
  if (!cldbg_succeeded(code, "clGetPlatformIDs", error))
    return NULL;
  cl_platform_id* platforms = cldbg_allocate(*count, sizeof(cl_platform_id), error);
  if (platforms &&
      cldbg_succeeded(clGetPlatformIDs(*count, platforms, NULL), "clGetPlatformIDs", error))
    return platforms;
  free(platforms);
  return NULL;
}

cl_device_id* cldbg_devices(cl_platform_id platform, cl_uint* count, cldbg_error* error) {
  if (clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 0, NULL, count) != CL_SUCCESS)
    *count = 0; /* A driver without its hardware must not hide the other platforms. */
  cl_device_id* devices = cldbg_allocate(*count, sizeof(cl_device_id), error);
  if (devices && *count > 0 &&
      !cldbg_succeeded(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, *count, devices, NULL),
                       "clGetDeviceIDs", error)) {
    free(devices);
    return NULL;
  }
  return devices;
}

char* cldbg_platform_string(cl_platform_id platform, cl_platform_info what, cldbg_error* error) {
  size_t size = 0;
  if (!cldbg_succeeded(clGetPlatformInfo(platform, what, 0, NULL, &size), "clGetPlatformInfo",
                       error))
    return NULL;
  char* text = cldbg_allocate(size, 1, error);
  if (text && cldbg_succeeded(clGetPlatformInfo(platform, what, size, text, NULL),
                              "clGetPlatformInfo", error))
    return text;
  free(text);
  return NULL;
}

char* cldbg_device_string(cl_device_id device, cl_device_info what, cldbg_error* error) {
  size_t size = 0;
  if (!cldbg_succeeded(clGetDeviceInfo(device, what, 0, NULL, &size), "clGetDeviceInfo", error))
    return NULL;
  char* text = cldbg_allocate(size, 1, error);
  if (text &&
      cldbg_succeeded(clGetDeviceInfo(device, what, size, text, NULL), "clGetDeviceInfo", error))
    return text;
  free(text);
  return NULL;
}

cl_platform_id cldbg_device_platform(cl_device_id device, cldbg_error* error) {
  cl_platform_id platform = NULL;
  cldbg_succeeded(
      clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform, NULL),
      "clGetDeviceInfo", error);
  return platform;
}

bool cldbg_device_has_extension(cl_device_id device, const char* extension) {
  char* extensions = cldbg_device_string(device, CL_DEVICE_EXTENSIONS, NULL);
  bool found = false;
  for (char *rest = extensions, *word; !found && (word = strsep(&rest, " "));)
    found = *word && strcmp(word, extension) == 0;
  free(extensions);
  return found;
}

const cldbg_profile* cldbg_device_profile(cl_device_id device) {
  char* name = cldbg_platform_string(cldbg_device_platform(device, NULL), CL_PLATFORM_NAME, NULL);
  size_t count = 0;
  const cldbg_profile* profile = cldbg_profiles(&count);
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

static const char* setting(const char* name) {
  const char* value = getenv(name);
  return value && *value ? value : NULL;
}

static bool has_type(cl_device_id device, cl_device_type wanted) {
  cl_device_type type = 0;
  clGetDeviceInfo(device, CL_DEVICE_TYPE, sizeof type, &type, NULL);
  return wanted == 0 || (type & wanted) != 0;
}

/* Narrows CHOICE to the CPUs of the first runtime in which a host debugger can stop. A GPU's
   driver or a simulator often comes before it. */
static void prefer_debuggable(cldbg_device_choice* choice) {
  for (size_t index = 0;; ++index) {
    char number[24];
    snprintf(number, sizeof number, "%zu", index);
    const cldbg_device_choice cpu = {.device = number, .type = CL_DEVICE_TYPE_CPU};
    cl_device_id device = cldbg_choose_device(&cpu, NULL);
    if (!device)
      return;
    const cldbg_profile* profile = cldbg_device_profile(device);
    if (profile->runs_on_host) {
      *choice = (cldbg_device_choice){.platform = profile->platform_name, .type = cpu.type};
      return;
    }
  }
}

bool cldbg_choice_from_environment(cldbg_device_choice* choice, cldbg_error* error) {
  *choice = (cldbg_device_choice){setting("CLDBG_PLATFORM"), setting("CLDBG_DEVICE"), 0};
  const char* type = setting("CLDBG_DEVICE_TYPE");
  const char* prefers = setting("CLDBG_PREFER_DEBUGGABLE");
  if (!type && !choice->platform && !choice->device && prefers && strcmp(prefers, "1") == 0)
    prefer_debuggable(choice);
  if (!type)
    return true;
  if (strcmp(type, "cpu") == 0)
    choice->type = CL_DEVICE_TYPE_CPU;
  else if (strcmp(type, "gpu") == 0)
    choice->type = CL_DEVICE_TYPE_GPU;
  else
    return cldbg_fail(error, CL_INVALID_DEVICE_TYPE, "the device type is '%s', not cpu or gpu",
                      type);
  return true;
}

/* Frees NAME. */
static bool is_wanted(const char* wanted, size_t index, char* name) {
  bool fits = true;
  if (wanted && *wanted) {
    const bool is_index = wanted[strspn(wanted, "0123456789")] == '\0';
    fits = is_index ? strtoull(wanted, NULL, 10) == index : name && strcasestr(name, wanted);
  }
  free(name);
  return fits;
}

/* INDEX counts devices across platforms. */
static cl_device_id choose_on_platform(cl_platform_id platform, const cldbg_device_choice* choice,
                                       size_t* index) {
  cl_uint count = 0;
  cl_device_id* devices = cldbg_devices(platform, &count, NULL);
  cl_device_id chosen = NULL;
  for (cl_uint at = 0; devices && at < count && !chosen; ++at)
    if (has_type(devices[at], choice->type) &&
        is_wanted(choice->device, (*index)++,
                  cldbg_device_string(devices[at], CL_DEVICE_NAME, NULL)))
      chosen = devices[at];
  free(devices);
  return chosen;
}

static bool is_wanted_platform(const char* wanted, size_t index, cl_platform_id platform) {
  /* PoCL's short name stands in its version only. */
  return is_wanted(wanted, index, cldbg_platform_string(platform, CL_PLATFORM_NAME, NULL)) ||
         is_wanted(wanted, index, cldbg_platform_string(platform, CL_PLATFORM_VERSION, NULL));
}

static const char* type_name(cl_device_type type) {
  if (type == CL_DEVICE_TYPE_CPU)
    return "CPU ";
  return type == CL_DEVICE_TYPE_GPU ? "GPU " : "";
}

cl_device_id cldbg_choose_device(const cldbg_device_choice* choice, cldbg_error* error) {
  const cldbg_device_choice any = {0};
  if (!choice)
    choice = &any;
  cl_uint count = 0;
  cl_platform_id* platforms = cldbg_platforms(&count, error);
  if (!platforms)
    return NULL;
  cl_device_id chosen = NULL;
  bool platform_found = false;
  size_t device_index = 0;
  for (cl_uint at = 0; at < count && !chosen; ++at)
    if (is_wanted_platform(choice->platform, at, platforms[at])) {
      platform_found = true;
      chosen = choose_on_platform(platforms[at], choice, &device_index);
    }
  free(platforms);
  if (chosen || !error)
    return chosen;
  const char* failure = cldbg_load_failure();
  const char* remark = failure ? "; a runtime cannot load: " : "";
  failure = failure ? failure : "";
  if (!platform_found)
    cldbg_fail(error, CL_INVALID_PLATFORM, "no OpenCL platform is '%s' (there are %u)%s%s",
               choice->platform, count, remark, failure);
  else if (device_index > 0)
    cldbg_fail(error, CL_DEVICE_NOT_FOUND, "no OpenCL %sdevice is '%s' (there are %zu)%s%s",
               type_name(choice->type), choice->device, device_index, remark, failure);
  else
    cldbg_fail(error, CL_DEVICE_NOT_FOUND, "no OpenCL %sdevice was found%s%s",
               type_name(choice->type), remark, failure);
  return NULL;
}
