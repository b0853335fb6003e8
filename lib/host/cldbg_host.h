/* Choosing a device, building a kernel for a debugger, and saving its binaries.
   Nothing here prints or exits: a function that fails returns false or NULL and fills in its
   cldbg_error, which may be NULL. */
#ifndef CLDBG_HOST_H
#define CLDBG_HOST_H

#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 300
#endif
#ifndef CL_USE_DEPRECATED_OPENCL_1_2_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#endif
#include <CL/cl.h>
#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct cldbg_error {
  cl_int code; /* OpenCL's code, or CL_INVALID_VALUE where the cause lies elsewhere. */
  char message[1024];
} cldbg_error;

/* The name of an OpenCL error code, or NULL if it has none. */
const char* cldbg_error_name(cl_int code);

/* Files. Every char* that this library returns is the caller's to free(). */

#define CLDBG_MAX_FILE_BYTES ((size_t)1 << 30)

/* The file's bytes and a final NUL, which SIZE (may be NULL) does not count. */
char* cldbg_read_file(const char* path, size_t* size, cldbg_error* error);

/* TEXT without its BOM, behind a #line that makes the compiler and the debugger call it PATH. */
char* cldbg_name_source(const char* path, const char* text, cldbg_error* error);

/* FOLDER under a name that can stand in build options, which runtimes split at blanks and whose
   quotes they do not agree on: its own, or else a link in /tmp/cldbg-folders-UID. */
char* cldbg_plain_folder(const char* folder, cldbg_error* error);

/* Devices. */

typedef struct cldbg_device_choice {
  const char* platform; /* An index, or part of a name in any case; NULL for any. */
  const char* device;   /* The same, among the devices that platform and type leave. */
  cl_device_type type;  /* 0 for any. */
} cldbg_device_choice;

/* The choice in CLDBG_PLATFORM, CLDBG_DEVICE and CLDBG_DEVICE_TYPE (cpu or gpu). */
bool cldbg_choice_from_environment(cldbg_device_choice* choice, cldbg_error* error);

/* The first device that fits CHOICE, which may be NULL. */
cl_device_id cldbg_choose_device(const cldbg_device_choice* choice, cldbg_error* error);

cl_platform_id cldbg_device_platform(cl_device_id device, cldbg_error* error);
char* cldbg_platform_string(cl_platform_id platform, cl_platform_info what, cldbg_error* error);
char* cldbg_device_string(cl_device_id device, cl_device_info what, cldbg_error* error);
bool cldbg_device_has_extension(cl_device_id device, const char* extension);

/* Runtimes. */

typedef struct cldbg_profile {
  const char* name;          /* pocl, intel, nvidia, oclgrind or unknown. */
  const char* platform_name; /* Part of CL_PLATFORM_NAME. */
  const char* debug_options; /* What gives debug information, beside -cl-opt-disable. */
  bool runs_on_host;         /* Whether a host debugger can stop in its kernels. */
  /* NAME=VALUE words that fix the order of work-items, if set before the first OpenCL call. */
  const char* serial_environment;
  /* A regular expression for the shared objects whose symbols a debugger needs to see kernels. */
  const char* kernel_objects;
  bool compiles_at_launch; /* Whether each group size gets code of its own. */
} cldbg_profile;

/* The table of profiles. The last one, "unknown", fits every platform. */
const cldbg_profile* cldbg_profiles(size_t* count);
const cldbg_profile* cldbg_device_profile(cl_device_id device);

/* The runtime's own version as digits and dots, such as "3.1". */
char* cldbg_runtime_version(cl_device_id device, cldbg_error* error);

/* Sets every profile's serial_environment, keeping what the user has set. Call it first. */
void cldbg_serialize_work_items(void);

/* Building. */

enum cldbg_build_flags {
  CLDBG_BUILD_DEBUG = 1,      /* -cl-opt-disable and the runtime's debug options. */
  CLDBG_BUILD_WERROR = 2,     /* -Werror. */
  CLDBG_BUILD_EXTENSIONS = 4, /* -D HAVE_<extension> for each of the device's extensions. */
};

/* The options for FLAGS, then EXTRA, which may be NULL. */
char* cldbg_build_options(cl_device_id device, unsigned flags, const char* extra,
                          cldbg_error* error);

/* A program from the file, not yet built, whose lines carry the file's real path. */
cl_program cldbg_create_program(cl_context context, const char* path, cldbg_error* error);

/* OPTIONS and a macro that changes with any edit of SOURCE or its headers, so that a runtime's
   cache cannot return stale file names and lines. cldbg_build_program adds it where there is -g. */
char* cldbg_options_with_digest(const char* source, const char* options, cldbg_error* error);

/* Builds PROGRAM for DEVICE. Files in INCLUDE_FOLDER (may be NULL) can be included, whatever
   characters its name has. After CL_BUILD_PROGRAM_FAILURE, cldbg_build_log says why. */
bool cldbg_build_program(cl_program program, cl_device_id device, const char* options,
                         const char* include_folder, cldbg_error* error);

char* cldbg_build_log(cl_program program, cl_device_id device, cldbg_error* error);

/* Binaries. */

typedef struct cldbg_binary {
  cl_device_id device;
  unsigned char* bytes; /* NULL for a device that the program was not built for. */
  size_t size;
} cldbg_binary;

typedef struct cldbg_binaries {
  size_t count;
  cldbg_binary* items; /* One for each of the program's devices, in its order. */
} cldbg_binaries;

cldbg_binaries* cldbg_binaries_create(cl_program program, cldbg_error* error);
void cldbg_binaries_destroy(cldbg_binaries* binaries);

/* Writes FOLDER/INDEX-DEVICE_NAME.bin for each device that was built, and makes FOLDER if it is
   missing. Fails if no device was built. */
bool cldbg_save_binaries(cl_program program, const char* folder, cldbg_error* error);

#ifdef __cplusplus
}
#endif

#endif
