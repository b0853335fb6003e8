/* The one table of what differs between runtimes. It calls no OpenCL function, so that a program
   can read it without a loader. */
#define _GNU_SOURCE
#include "internal.h"
#include "traits.h"

#include <stdlib.h>
#include <string.h>

/* The order of both arrays. */
enum { pocl, intel, nvidia, oclgrind, unknown, profile_count };

static const cldbg_profile profiles[profile_count] = {
    {.name = "pocl",
     .platform_name = "Portable Computing Language",
     .debug_options = "-g",
     .runs_on_host = true,
     /* From 7.2 it loads kernels by JIT unless told not to, and a debugger sees no object. */
     .serial_environment = "POCL_MAX_PTHREAD_COUNT=1 POCL_CPU_MAX_CU_COUNT=1 POCL_CPU_JIT=0",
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

static const cldbg_traits traits[profile_count] = {
    {.profile = &profiles[pocl],
     .cache_variable = "POCL_CACHE_DIR",
     .cache_switch = "POCL_KERNEL_CACHE",
     .specialisations_variable = "POCL_BINARY_SPECIALIZE_WG",
     .bitcode_switch = "POCL_LEAVE_KERNEL_COMPILER_TEMP_FILES",
     .setting_prefixes = "POCL_",
     .wrapper_prefix = "_pocl_kernel_",
     .caveat =
         "in a group, PoCL shows each variable as an array [z][y][x] of all work-items' copies.",
     .lacks_symbols_from = 7,
     .optimises_from = 5,
     .optimising_caveat =
         "PoCL VERSION loses variables, so that a name may mean a global of the C library, and "
         "after a barrier may show another work-item's values. PoCL 3.1 does neither."},
    {.profile = &profiles[intel],
     .setting_prefixes = "CL_CONFIG_ DPCPP_CPU_",
     .caveat = "after a barrier, Intel's runtime shows another work-item's value for a variable "
               "that is not used again. PoCL 3.1 does not.",
     .ignores_line_escapes = true},
    {.profile = &profiles[nvidia], .argument_info_fault = "Parsing error near '}'"},
    {.profile = &profiles[oclgrind],
     .libraries = "/usr/lib/oclgrind/liboclgrind-rt-icd.so:/usr/lib64/liboclgrind-rt-icd.so:"
                  "/usr/local/lib/liboclgrind-rt-icd.so",
     .setting_prefixes = "OCLGRIND_",
     .unnamed_source = "input.cl",
     .fatal_error_mark = "OCLGRIND FATAL ERROR",
     .checks_bounds = true},
    {.profile = &profiles[unknown]},
};

const char cldbg_kernel_body_prefix[] = "__clang_ocl_kern_imp_";

const cldbg_profile* cldbg_profiles(size_t* count) {
  *count = profile_count;
  return profiles;
}

const cldbg_traits* cldbg_all_traits(size_t* count) {
  *count = profile_count;
  return traits;
}

const cldbg_traits* cldbg_profile_traits(const cldbg_profile* profile) {
  return &traits[profile - profiles];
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
