/* Put before each program that is debugged. The calls that cldbg-inspect adds to the program tell
   the GDB extension which work-item runs, which statement comes next and where its variables lie.
   They do nothing until a debugger has filled in __cldbg_unit, so a binary that an application
   keeps in a cache of its own stays harmless. */

#ifdef __cplusplus
extern "C" { /* The debugger finds them by name. */
#endif

#if __OPENCL_C_VERSION__ >= 120
#define __cldbg_static static /* Several programs may be linked. */
#else
#define __cldbg_static
#endif

struct __cldbg_variable {
  ulong address, size, serial, number;
};

/* One for the process, in the layer's memory. state.py takes the layout from debug information. */
struct __cldbg_state {
  /* Written by the debugger. */
  ulong follows_all, followed[3];
  ulong reported; /* The events, as bits, for which to call the debugger. */
  ulong returning; /* The first site of the function whose return is to be reported. */
  uchar wanted_sites[1 << 20]; /* Bits, as cldbg_gdb/core/conditions.py explains. */

  ulong event, is_followed, is_running, site;
  ulong compiled, held; /* The bits of the reported site's conditions, and of the true ones. */
  ulong testing;        /* The bit of the condition that is being evaluated; 1 in gdb's call. */
  ulong group_origin[3], group_id[3], local_size[3], global_size[3], dimensions;
  ulong group_count[3], global_offset[3];
  ulong row, row_count; /* A row is a work-item's place in its group. */
  ulong serial, first_serial_of_group;
  ulong result_address, result_size;
  ulong arguments[1 << 12]; /* By the number of the parameter, which the kernel may change. */
  struct {
    ulong serial, site, global_id[3];
  } rows[1 << 14];
  struct __cldbg_variable variables[1 << 25];
};

enum {
  __cldbg_on_site = 2,    /* The followed work-item is at a wanted site. */
  __cldbg_on_enter = 4,   /* It starts, or gets its turn again. */
  __cldbg_on_leave = 8,   /* Another one runs now. */
  __cldbg_on_yield = 16,  /* Another one may run before its next statement. */
  __cldbg_on_finish = 32, /* It has reached the kernel's end. */
  __cldbg_on_call = 64,   /* Its statement calls one of the program's functions. */
  __cldbg_on_other = 128, /* It is at any other statement. */
  __cldbg_on_return = 256,
};

/* The state's address, and the numbers of this program's first site and first variable. */
__cldbg_static __constant volatile ulong __cldbg_unit[3] = {0, 0, 0};

#define __cldbg_hidden __cldbg_static __attribute__((noinline, nodebug, nomerge, unused))
#define __cldbg_marker __cldbg_hidden void
/* What a macro would do, but out of reach of a parameter that is named like a built-in. */
#define __cldbg_inlined __cldbg_static __attribute__((always_inline, nodebug, unused)) void
#define __cldbg_get_state \
  volatile __global struct __cldbg_state* const state = \
      (volatile __global struct __cldbg_state*)(size_t)__cldbg_unit[0]
#define __cldbg_report(what) \
  if ((state->reported & (what)) && !state->testing) { \
    state->event = (what); \
    __cldbg_event(); \
  }

/* The debugger has a breakpoint here. Linking renames it, so it needs debug information. */
__cldbg_static __attribute__((noinline, unused)) void __cldbg_event(void) {
  (void)__cldbg_unit[0];
}

/* Introduces this copy of the code to the debugger.
   Defined after the program, as it also keeps the types of its variables for the debugger. */
__cldbg_static __attribute__((noinline, unused)) void __cldbg_hello(void);

__cldbg_marker __cldbg_switch_to(ulong row) {
  __cldbg_get_state;
  state->row = row;
  state->is_running = 1;
  const ulong was_followed = state->is_followed;
  state->is_followed = state->follows_all || (state->rows[row].global_id[0] == state->followed[0] &&
                                              state->rows[row].global_id[1] == state->followed[1] &&
                                              state->rows[row].global_id[2] == state->followed[2]);
  if (state->is_followed != was_followed)
    __cldbg_report(was_followed ? __cldbg_on_leave : __cldbg_on_enter)
}

/* In a function where work-items take turns, each keeps its row in a private variable, and passes
   it to every marker: PoCL 5 and 6 may change over even between two markers. Elsewhere ROW is 0. */
typedef __private volatile ulong* __cldbg_own_row;
#define __cldbg_take_turn(row) \
  if (row && *row != state->row) \
    __cldbg_switch_to(*row & ((1 << 14) - 1));

__cldbg_marker __cldbg_resume(__cldbg_own_row row) {
  __cldbg_get_state;
  if (state)
    __cldbg_take_turn(row)
}

__cldbg_marker __cldbg_remember_in(__cldbg_own_row row, int knows_id, ulong x, ulong y, ulong z) {
  if (!__cldbg_unit[0])
    __cldbg_hello();
  __cldbg_get_state;
  if (state)
    *row = knows_id ? x + state->local_size[0] * (y + state->local_size[1] * z) : state->row;
}

/* Intel's runtime changes over on entering a function that has a barrier, so that one must ask. */
#define __cldbg_three(ask) ask(0), ask(1), ask(2)
#define __cldbg_declare_row __attribute__((nodebug)) volatile unsigned long __cldbg_row
__cldbg_inlined __cldbg_ask_in(__cldbg_own_row row) {
  __cldbg_remember_in(row, 1, __cldbg_three(get_local_id));
}
#define __cldbg_ask_for_row() \
  __cldbg_declare_row; \
  __cldbg_ask_in(&__cldbg_row)
#define __cldbg_inherit_row() \
  __cldbg_declare_row; \
  __cldbg_remember_in(&__cldbg_row, 0, 0, 0, 0)

__cldbg_marker __cldbg_start_as(int may_be_called, ulong dimensions, ulong x, ulong y, ulong z,
                                ulong local_x, ulong local_y, ulong local_z, ulong group_x,
                                ulong group_y, ulong group_z, ulong width, ulong height,
                                ulong depth, ulong size_x, ulong size_y, ulong size_z,
                                ulong count_x, ulong count_y, ulong count_z, ulong offset_x,
                                ulong offset_y, ulong offset_z) {
  if (!__cldbg_unit[0])
    __cldbg_hello();
  __cldbg_get_state;
  if (!state)
    return;
  if (may_be_called && state->is_running && x == state->rows[state->row].global_id[0] &&
      y == state->rows[state->row].global_id[1] && z == state->rows[state->row].global_id[2])
    return;
  const ulong row = (local_x + width * (local_y + height * local_z)) & ((1 << 14) - 1);
  if (state->rows[row].serial >= state->first_serial_of_group ||
      x - local_x != state->group_origin[0] || y - local_y != state->group_origin[1] ||
      z - local_z != state->group_origin[2]) {
    state->first_serial_of_group = state->serial + 1;
    state->dimensions = dimensions;
    state->row_count = width * height * depth;
#define __cldbg_store(to, a, b, c) state->to[0] = a, state->to[1] = b, state->to[2] = c
    __cldbg_store(group_origin, x - local_x, y - local_y, z - local_z);
    __cldbg_store(group_id, group_x, group_y, group_z);
    __cldbg_store(local_size, width, height, depth);
    __cldbg_store(global_size, size_x, size_y, size_z);
    __cldbg_store(group_count, count_x, count_y, count_z);
    __cldbg_store(global_offset, offset_x, offset_y, offset_z);
  }
  state->rows[row].serial = ++state->serial;
  __cldbg_store(rows[row].global_id, x, y, z);
  __cldbg_switch_to(row);
}

__cldbg_inlined __cldbg_start(int may_be_called) {
  __cldbg_start_as(may_be_called, get_work_dim(), __cldbg_three(get_global_id),
                   __cldbg_three(get_local_id), __cldbg_three(get_group_id),
                   __cldbg_three(get_local_size), __cldbg_three(get_global_size),
                   __cldbg_three(get_num_groups), __cldbg_three(get_global_offset));
}

__cldbg_marker __cldbg_finish(void) {
  __cldbg_get_state;
  if (!state)
    return;
  if (state->is_followed)
    __cldbg_report(__cldbg_on_finish)
  state->is_followed = state->follows_all;
  state->is_running = 0;
}

__cldbg_marker __cldbg_announce(ulong what) {
  __cldbg_get_state;
  if (state && state->is_followed)
    __cldbg_report(what)
}

__cldbg_marker __cldbg_argument_is(ulong number, ulong address) {
  __cldbg_get_state;
  if (state)
    state->arguments[(number + __cldbg_unit[2]) & ((1 << 12) - 1)] = address;
}
#define __cldbg_argument(number, name) __cldbg_argument_is(number, (__typeof__(sizeof 0))(name))

/* A function is about to return the value at ADDRESS. SIZE is 0 if it cannot be shown. */
__cldbg_marker __cldbg_return_at(__cldbg_own_row row, ulong first_site, ulong address, ulong size) {
  __cldbg_get_state;
  if (!state)
    return;
  __cldbg_take_turn(row)
  if (state->is_followed && state->returning == first_site + __cldbg_unit[1]) {
    state->result_address = address;
    state->result_size = size;
    __cldbg_report(__cldbg_on_return)
  }
}
#define __cldbg_declare_result __attribute__((nodebug)) __cldbg_result_t __cldbg_result
#define __cldbg_return(row, first_site) \
  __cldbg_return_at(row, first_site, (__typeof__(sizeof 0)) & __cldbg_result, \
                    sizeof __cldbg_result); \
  __cldbg_result

/* lib/observe/recording/index.hpp says what a site is. A row keeps the site of its last statement,
   as runtimes differ in whether a work-item passes a loop's head before it loses its turn. */
#define __cldbg_in_loop_head (1UL << 32)
#define __cldbg_site(row, site) __cldbg_tested_site(row, site, 0, 0)
__cldbg_marker __cldbg_tested_site(__cldbg_own_row row, ulong site, ulong compiled, ulong held) {
  if (!__cldbg_unit[0])
    __cldbg_hello();
  __cldbg_get_state;
  if (!state || state->testing)
    return;
  __cldbg_take_turn(row)
  const bool is_statement = site < __cldbg_in_loop_head;
  state->site = site = site % __cldbg_in_loop_head + __cldbg_unit[1];
  if (is_statement)
    state->rows[state->row].site = site;
  if (state->is_followed && (state->wanted_sites[site & ((1 << 20) - 1)] & (held | ~compiled))) {
    state->compiled = compiled;
    state->held = held;
    __cldbg_report(__cldbg_on_site)
  }
}

/* Whether to evaluate a site's condition. Until its answer, the functions that it calls report
   nothing. gdb's own "step" would enter them, so it is told of the call. */
__cldbg_hidden int __cldbg_asks(__cldbg_own_row row, ulong site, ulong bit, int calls) {
  if (!__cldbg_unit[0])
    __cldbg_hello();
  __cldbg_get_state;
  if (!state || state->testing)
    return 0;
  __cldbg_take_turn(row)
  site += __cldbg_unit[1];
  if (!state->is_followed || !(state->wanted_sites[site & ((1 << 20) - 1)] & bit))
    return 0;
  state->site = site;
  if (calls)
    __cldbg_report(__cldbg_on_call)
  state->testing = bit;
  return 1;
}

__cldbg_hidden int __cldbg_answer(int holds) {
  __cldbg_get_state;
  state->testing = 0;
  return holds;
}

/* The work-item functions, for a condition that cannot call the runtime's. */
#define __cldbg_define_answer(name, value, beyond) \
  __cldbg_static __attribute__((nodebug, unused)) size_t __cldbg_get_##name(uint dimension) { \
    __cldbg_get_state; \
    return dimension < 3 ? value[dimension] : beyond; \
  }
__cldbg_define_answer(global_id, state->rows[state->row].global_id, 0)
__cldbg_define_answer(local_id, __cldbg_get_global_id(dimension) - state->group_origin, 0)
__cldbg_define_answer(group_id, state->group_id, 0)
__cldbg_define_answer(local_size, state->local_size, 1)
__cldbg_define_answer(global_size, state->global_size, 1)
__cldbg_define_answer(num_groups, state->group_count, 1)
__cldbg_define_answer(global_offset, state->global_offset, 0)
#define __cldbg_get_work_dim() \
  ((uint)((volatile __global struct __cldbg_state*)(size_t)__cldbg_unit[0])->dimensions)

/* Gives a statement an instruction on its first line, whatever the compiler does with the rest. */
#define __cldbg_land() ((void)__cldbg_unit[0])

/* A step off the kernel's end stops where one of these calls returns. If the runtime has inlined
   the kernel, that address is in the kernel only when an instruction of its own follows. */
#define __cldbg_finish() (__cldbg_finish(), __cldbg_land())
#define __cldbg_announce(what) \
  (__cldbg_announce(what), (what) == __cldbg_on_finish ? __cldbg_land() : (void)0)

/* Taking a variable's address also makes every runtime keep it, one for each work-item. */
__cldbg_marker __cldbg_publish_at(__cldbg_own_row row, ulong number, ulong address, ulong size) {
  if (!__cldbg_unit[0])
    __cldbg_hello();
  __cldbg_get_state;
  if (!state || state->testing)
    return;
  __cldbg_take_turn(row)
  number += __cldbg_unit[2];
  volatile __global struct __cldbg_variable* const variable =
      &state->variables[(number * state->row_count + state->row) & ((1 << 25) - 1)];
  variable->address = address;
  variable->size = size;
  variable->serial = state->rows[state->row].serial;
  variable->number = number;
}

#define __cldbg_publish(row, number, name) \
  __cldbg_publish_at(row, number, (__typeof__(sizeof 0))&(name), sizeof(__typeof__(name)))

#ifdef __cplusplus
}
#endif
