/* What cldbg itself knows about each runtime, beside its cldbg_profile. Programs index the array
   of profiles, so that struct cannot grow. This header is not installed, and its struct can. */
#ifndef CLDBG_HOST_TRAITS_H
#define CLDBG_HOST_TRAITS_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

struct cldbg_profile;

/* A string is NULL where the runtime has no such thing. */
typedef struct cldbg_traits {
  const struct cldbg_profile* profile;
  /* Where the library of a runtime that installs no .icd file may lie, with ':' between. */
  const char* libraries;
  const char* cache_variable;           /* It names the folder of the kernel cache. */
  const char* cache_switch;             /* A variable that turns that cache on if it is 1. */
  const char* specialisations_variable; /* It lists the group sizes that a binary gets code for. */
  const char*
      bitcode_switch; /* A variable that keeps each stage's bitcode in the cache if it is 1. */
  const char* setting_prefixes; /* Of the variables that configure it, with ' ' between. */
  const char* wrapper_prefix;   /* Of the functions that the runtime puts around a kernel. */
  const char* unnamed_source;   /* What messages call the source, if they ignore #line. */
  const char*
      fatal_error_mark; /* What it prints when it abandons a launch without an error code. */
  /* What its log has if -cl-kernel-arg-info meets a kernel without parameters, and so fails. */
  const char* argument_info_fault;
  bool checks_bounds; /* Whether it reports a write past a buffer by itself. */
  /* What a debugger shows wrongly in a kernel without markers. docs/debug.md has the evidence. */
  const char* caveat;
  /* The first major version that optimises in spite of -cl-opt-disable, or 0; and the caveat from
     there on, in which VERSION stands for the version. */
  int optimises_from;
  const char* optimising_caveat;
  bool ignores_line_escapes; /* Whether it leaves the escapes of a #line in the file's name. */
  /* The first major version whose unoptimised kernels may need missing_symbols.c, or 0. */
  int lacks_symbols_from;
} cldbg_traits;

/* One for each profile, in the same order. */
const cldbg_traits* cldbg_all_traits(size_t* count);
const cldbg_traits* cldbg_profile_traits(const struct cldbg_profile* profile);

/* On any runtime, a recent Clang moves a kernel's body to a function with this before its name. */
extern const char cldbg_kernel_body_prefix[];

#ifdef __cplusplus
}
#endif

#endif
