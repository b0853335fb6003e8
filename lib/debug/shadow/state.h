/* The memory through which the markers, the shadow thread and the debugger talk. It is compiled as
   OpenCL C and as C++, and there is one for the process. Sites, variables and functions have
   numbers that count through all of its programs. A row is a work-item's place in its group. */
#ifndef __OPENCL_VERSION__
#pragma once
#endif

/* NOLINTBEGIN(bugprone-reserved-identifier): no name of a kernel's may clash with these. */
#define __cldbg_most_numbers (1 << 20)
#define __cldbg_most_arguments (1 << 12)
#define __cldbg_most_rows (1 << 14)
#define __cldbg_most_calls (1 << 24)
#define __cldbg_most_variables (1 << 25)
#define __cldbg_call_bits 21
#define __cldbg_no_site (~0UL)

/* Why a marker waits for the shadow. */
enum {
  __cldbg_at_site = 1, /* The work-item is about to run a wanted site. */
  __cldbg_to_show,     /* The debugger has asked to see the statement that it has just run. */
  __cldbg_returns,     /* It leaves a function whose start is a wanted site. */
  __cldbg_finishes,    /* It leaves the kernel. */
};

struct __cldbg_work_item {
  unsigned long serial, site, has_finished;
  /* The last site that is a statement's. Runtimes differ in whether a work-item passes a loop's
     head before it loses its turn. */
  unsigned long statement;
  unsigned long global_id[3];
  /* The calls on a statement's later lines whose arguments it is evaluating. Each takes
     __cldbg_call_bits for its site plus 1, and the innermost has the lowest bits. */
  unsigned long open_calls;
  /* The size of its sub-group, or 0 if that has not been asked. The other four answers follow. */
  unsigned long sub_group[5];
};

/* A work-item's last call of a function. OpenCL C has no recursion, so these give its stack. */
struct __cldbg_call {
  unsigned long serial, caller_site;
  unsigned long open_calls; /* The caller's, with this one if it is on a later line. */
};

struct __cldbg_variable {
  unsigned long address, serial, number;
};

struct __cldbg_place {
  unsigned long address, size;
};

struct __cldbg_state {
  /* Written by the debugger. */
  unsigned long follows_all, followed[3];
  unsigned long asks_marker_to_show, asks_shadow_to_show;
  /* An address that the shadow writes to when it shows, for a watchpoint; or that it only reads. */
  unsigned long touched, only_looks;
  /* For core/echoes.py. The markers write the digest. */
  unsigned long watches_memory, stand_ins[64], polled_count, polled_digest;
  struct __cldbg_place polled[4096];
  /* Whether the shadow tells it of those. */
  unsigned long awaits_site, awaits_finish, awaits_return;
  unsigned char wanted_sites[__cldbg_most_numbers]; /* Bits, as core/conditions.py explains. */

  /* Written by the layer. Either is 0 if there is none. */
  unsigned long launch, chosen_launch;

  /* Written by the shadow. */
  unsigned long guide, shown_serial;
  unsigned long addresses[__cldbg_most_numbers]; /* Of the variables that the skeleton shows. */

  /* Written by the markers. The shadow clears the event to let the work-item go on. */
  unsigned long event, is_followed, is_running;
  unsigned long compiled, held; /* The bits of the site's conditions, and of the true ones. */
  unsigned long testing;        /* The bit of the condition that is being evaluated; 1 in a call. */
  unsigned long result_address, result_size;
  unsigned long stack_address; /* It tells the kernel's thread from the others. */
  unsigned long group_origin[3], group_id[3], local_size[3], global_size[3], dimensions;
  unsigned long group_count[3], global_offset[3];
  unsigned long row, row_count;
  unsigned long serial, first_serial_of_group;     /* Each work-item and each call takes one. */
  unsigned long arguments[__cldbg_most_arguments]; /* Parameters, before the kernel changes them. */
  struct __cldbg_work_item rows[__cldbg_most_rows];
  struct __cldbg_call calls[__cldbg_most_calls]; /* Both at NUMBER * row_count + ROW. */
  struct __cldbg_variable variables[__cldbg_most_variables];
};
/* NOLINTEND(bugprone-reserved-identifier) */
