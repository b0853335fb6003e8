/* What the library's files share, and its users do not see. */
#ifndef CLDBG_HOST_INTERNAL_H
#define CLDBG_HOST_INTERNAL_H

#include "cldbg_host.h"

#pragma GCC visibility push(hidden)

/* Fills in ERROR and returns false. */
bool cldbg_fail(cldbg_error* error, cl_int code, const char* format, ...)
    __attribute__((format(printf, 3, 4)));

/* Whether CODE, which the OpenCL function CALL returned, means success. */
bool cldbg_succeeded(cl_int code, const char* call, cldbg_error* error);

/* Zeroed memory for COUNT things, and one more, so that neither 0 nor a string is a special case.
 */
void* cldbg_allocate(size_t count, size_t size, cldbg_error* error);

char* cldbg_format(cldbg_error* error, const char* format, ...)
    __attribute__((format(printf, 2, 3)));

/* All platforms, and all devices of one; the caller frees the array. */
cl_platform_id* cldbg_platforms(cl_uint* count, cldbg_error* error);
cl_device_id* cldbg_devices(cl_platform_id platform, cl_uint* count, cldbg_error* error);

/* The dynamic linker's error for one of the loader's runtimes, or NULL if they all load. */
const char* cldbg_load_failure(void);

#pragma GCC visibility pop

#endif
