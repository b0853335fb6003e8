/* The names that host programs in GDB's testsuite use. These print and exit on failure;
   cldbg_host.h has functions that return errors. */
#ifndef CL_UTIL_H
#define CL_UTIL_H

#include "cldbg_host.h"

#include <stdio.h>
#include <stdlib.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Exit, naming the place and the error, unless the code is CL_SUCCESS. Each is a block and not
   a do-while, because existing programs write them both with and without a semicolon. */
#define CHK(call) CHK_ERR(#call, call)
#define CHK_ERR(what, code)                                                                        \
  { cldbg_exit_on_error((code), (what), __FILE__, __LINE__); }

void cldbg_exit_on_error(int code, const char* what, const char* file, int line);

/* The code's name, such as "CL_INVALID_VALUE", or "Unknown". */
const char* get_clerror_string(int code);

/* Describes every platform and device on standard output. */
void print_clinfo(void);

/* The file's bytes and a final NUL, to be freed; NULL if there is no such file. */
const char* read_file(const char* filename, size_t* size);

/* cldbg_save_binaries into the current folder. */
void save_program_binaries(cl_program program);

#ifdef __cplusplus
}
#endif

#endif
