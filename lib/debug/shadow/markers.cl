/* Put after state.h and before each program that is debugged. The calls that cldbg-inspect adds to
   the program note which work-item runs, which statement comes next and where its variables lie. At
   a site that the debugger wants, they wait until the shadow thread has been there. */

#if __OPENCL_C_VERSION__ >= 120 || defined(__cplusplus)
#define __cldbg_static static /* Several programs may be linked. */
#else
#define __cldbg_static
#endif

/* The state's address, and the numbers of this program's first site, variable and function. To a
   compiler that knew the address, a marker would not seem to see the kernel's variables. */
__cldbg_static __constant volatile ulong __cldbg_unit[4] = {__cldbg_numbers};

#define __cldbg_hidden __cldbg_static __attribute__((noinline, nodebug, nomerge, unused))
#define __cldbg_marker __cldbg_hidden void
/* What a macro would do, but out of reach of a parameter that is named like a built-in. */
#define __cldbg_inlined __cldbg_static __attribute__((always_inline, nodebug, unused)) void
#define __cldbg_get_state \
  volatile __global struct __cldbg_state* const state = \
      (volatile __global struct __cldbg_state*)(size_t)__cldbg_unit[0]
#define __cldbg_address_of(name) ((__typeof__(sizeof 0)) & (name))
#define __cldbg_own(table, number, most) \
  state->table[((number) * state->row_count + state->row) & ((most) - 1)]

/* Defined after the program, whose variables at file scope it names. */
__cldbg_marker __cldbg_publish_file_scope(void);

__cldbg_marker __cldbg_file_scope_at(ulong number, ulong address) {
  __cldbg_get_state;
  state->addresses[number + __cldbg_unit[2]] = address;
}

__cldbg_marker __cldbg_wait_for_shadow(ulong event) {
  __cldbg_get_state;
  __cldbg_publish_file_scope();
  state->event = event;
  while (state->event)
    ;
}

__cldbg_marker __cldbg_switch_to(ulong row) {
  __cldbg_get_state;
  state->row = row;
  state->is_running = 1;
  state->is_followed = state->follows_all || (state->rows[row].global_id[0] == state->followed[0] &&
                                              state->rows[row].global_id[1] == state->followed[1] &&
                                              state->rows[row].global_id[2] == state->followed[2]);
  if (state->chosen_launch && state->chosen_launch != state->launch)
    state->is_followed = 0;
}

/* In a function where work-items take turns, each keeps its row in a private variable, and passes
   it to every marker: PoCL 5 and 6 may change over even between two markers. Elsewhere ROW is 0. */
typedef __private volatile ulong* __cldbg_own_row;

/* The digest is FNV-1a. The debugger hears of each write to it. */
__cldbg_marker __cldbg_poll(void) {
  __cldbg_get_state;
  ulong digest = 14695981039346656037UL;
  state->testing = 1; /* These reads are not the kernel's. */
  for (ulong number = 0; number < state->polled_count; ++number) {
    volatile __global uchar* bytes = (volatile __global uchar*)(size_t)state->polled[number].address;
    for (ulong at = 0, size = state->polled[number].size; at < size; ++at)
      digest = (digest ^ bytes[at]) * 1099511628211UL;
  }
  state->testing = 0;
  if (state->polled_digest != digest)
    state->polled_digest = digest;
}

/* How a marker starts. A function that a condition or the debugger calls leaves no trace. */
#define __cldbg_take_turn(row, nothing) \
  __cldbg_get_state; \
  if (state->testing) \
    return nothing; \
  if (state->polled_count) \
    __cldbg_poll(); \
  if (state->asks_marker_to_show) { \
    state->asks_marker_to_show = 0; \
    __cldbg_wait_for_shadow(__cldbg_to_show); \
  } \
  if (row && *row != state->row) \
  __cldbg_switch_to(*row & (__cldbg_most_rows - 1))

__cldbg_marker __cldbg_resume(__cldbg_own_row row) {
  __cldbg_take_turn(row, );
}

__cldbg_marker __cldbg_remember_in(__cldbg_own_row row, int knows_id, ulong x, ulong y, ulong z) {
  __cldbg_get_state;
  *row = knows_id ? x + state->local_size[0] * (y + state->local_size[1] * z) : state->row;
}

/* Intel's runtime changes over on entering a function that has a barrier, so that one must ask. */
#define __cldbg_three(ask) ask(0), ask(1), ask(2)
#define __cldbg_declare_row volatile unsigned long __cldbg_row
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
  __cldbg_get_state;
  if (may_be_called && state->is_running && x == state->rows[state->row].global_id[0] &&
      y == state->rows[state->row].global_id[1] && z == state->rows[state->row].global_id[2])
    return;

  const ulong row = (local_x + width * (local_y + height * local_z)) & (__cldbg_most_rows - 1);
  if (state->rows[row].serial >= state->first_serial_of_group ||
      x - local_x != state->group_origin[0] || y - local_y != state->group_origin[1] ||
      z - local_z != state->group_origin[2]) {
    state->first_serial_of_group = state->serial + 1;
    state->dimensions = dimensions;
    state->row_count = width * height * depth;
    state->stack_address = __cldbg_address_of(row);
#define __cldbg_store(to, a, b, c) state->to[0] = a, state->to[1] = b, state->to[2] = c
    __cldbg_store(group_origin, x - local_x, y - local_y, z - local_z);
    __cldbg_store(group_id, group_x, group_y, group_z);
    __cldbg_store(local_size, width, height, depth);
    __cldbg_store(global_size, size_x, size_y, size_z);
    __cldbg_store(group_count, count_x, count_y, count_z);
    __cldbg_store(global_offset, offset_x, offset_y, offset_z);
    __cldbg_publish_file_scope();
  }
  state->rows[row].serial = ++state->serial;
  state->rows[row].site = __cldbg_no_site;
  state->rows[row].has_finished = 0;
  state->rows[row].open_calls = 0;
  state->rows[row].sub_group[0] = 0;
  __cldbg_store(rows[row].global_id, x, y, z);
  __cldbg_switch_to(row);
}

__cldbg_inlined __cldbg_start(int may_be_called) {
  __cldbg_start_as(may_be_called, get_work_dim(), __cldbg_three(get_global_id),
                   __cldbg_three(get_local_id), __cldbg_three(get_group_id),
                   __cldbg_three(get_local_size), __cldbg_three(get_global_size),
                   __cldbg_three(get_num_groups), __cldbg_three(get_global_offset));
}

__cldbg_marker __cldbg_sub_group_is(__cldbg_own_row row, ulong size, ulong most, ulong count,
                                    ulong id, ulong local_id) {
  __cldbg_take_turn(row, );
  __cldbg_store(rows[state->row].sub_group, size, most, count);
  state->rows[state->row].sub_group[3] = id;
  state->rows[state->row].sub_group[4] = local_id;
}

/* A runtime forms sub-groups only for a kernel that uses them, so no other may ask. */
#define __cldbg_ask_for_sub_group(row) \
  __cldbg_sub_group_is(row, get_sub_group_size(), get_max_sub_group_size(), get_num_sub_groups(), \
                       get_sub_group_id(), get_sub_group_local_id())

__cldbg_marker __cldbg_argument_is(ulong number, ulong address) {
  __cldbg_get_state;
  state->arguments[(number + __cldbg_unit[2]) & (__cldbg_most_arguments - 1)] = address;
}

#define __cldbg_argument(number, name) __cldbg_argument_is(number, (__typeof__(sizeof 0))(name))

#define __cldbg_own_call(function) __cldbg_own(calls, function + __cldbg_unit[3], __cldbg_most_calls)

__cldbg_marker __cldbg_open_call(__cldbg_own_row row, ulong site) {
  __cldbg_take_turn(row, );
  state->rows[state->row].open_calls <<= __cldbg_call_bits;
  state->rows[state->row].open_calls += site + __cldbg_unit[1] + 1;
  state->rows[state->row].open_calls &= ~0UL >> 64 % __cldbg_call_bits;
}

__cldbg_marker __cldbg_enter(__cldbg_own_row row, ulong function, ulong start_site) {
  __cldbg_take_turn(row, );
  __cldbg_own_call(function).serial = ++state->serial;
  __cldbg_own_call(function).caller_site = state->rows[state->row].site;
  __cldbg_own_call(function).open_calls = state->rows[state->row].open_calls;
  state->rows[state->row].open_calls = 0;
  state->rows[state->row].site = start_site + __cldbg_unit[1];
}

/* A function is about to return the value at ADDRESS. SIZE is 0 if there is none to show. */
__cldbg_marker __cldbg_leave_with(__cldbg_own_row row, ulong function, ulong start_site,
                                  ulong address, ulong size) {
  __cldbg_take_turn(row, );
  const ulong caller_site = __cldbg_own_call(function).caller_site;
  if (caller_site == __cldbg_no_site) {
    if (state->rows[state->row].serial == state->shown_serial ||
        (state->is_followed && !state->follows_all && state->awaits_finish))
      __cldbg_wait_for_shadow(__cldbg_finishes);
    state->rows[state->row].has_finished = 1;
    state->is_running = 0;
    return;
  }
  state->rows[state->row].site = caller_site;
  state->rows[state->row].open_calls = __cldbg_own_call(function).open_calls >> __cldbg_call_bits;
  if (state->is_followed && state->wanted_sites[start_site + __cldbg_unit[1]]) {
    state->result_address = address;
    state->result_size = size;
    __cldbg_wait_for_shadow(__cldbg_returns);
  }
}

#define __cldbg_leave(row, function, start_site) __cldbg_leave_with(row, function, start_site, 0, 0)
#define __cldbg_declare_result __cldbg_result_t __cldbg_result
#define __cldbg_return(row, function, start_site) \
  __cldbg_leave_with(row, function, start_site, __cldbg_address_of(__cldbg_result), \
                     sizeof __cldbg_result); \
  __cldbg_result

#define __cldbg_in_loop_head (1UL << 32)
#define __cldbg_site(row, site) __cldbg_tested_site(row, site, 0, 0)
__cldbg_marker __cldbg_tested_site(__cldbg_own_row row, ulong site, ulong compiled, ulong held) {
  __cldbg_take_turn(row, );
  const bool is_statement = site < __cldbg_in_loop_head;
  state->rows[state->row].site = site = site % __cldbg_in_loop_head + __cldbg_unit[1];
  if (is_statement)
    state->rows[state->row].statement = site;
  if (state->is_followed && (state->wanted_sites[site] & (held | ~compiled))) {
    state->compiled = compiled;
    state->held = held;
    __cldbg_wait_for_shadow(__cldbg_at_site);
  }
}

/* Whether to evaluate a site's condition. */
__cldbg_hidden int __cldbg_asks(__cldbg_own_row row, ulong site, ulong bit) {
  __cldbg_take_turn(row, 0);
  site += __cldbg_unit[1];
  if (!state->is_followed || !(state->wanted_sites[site] & bit))
    return 0;
  state->rows[state->row].site = site;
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

/* Taking a variable's address also makes every runtime keep it, one for each work-item. */
__cldbg_marker __cldbg_publish_at(__cldbg_own_row row, ulong number, ulong address) {
  __cldbg_take_turn(row, );
  number += __cldbg_unit[2];
  volatile __global struct __cldbg_variable* const variable =
      &__cldbg_own(variables, number, __cldbg_most_variables);
  variable->address = address;
  variable->serial = state->rows[state->row].serial;
  variable->number = number;
}

#define __cldbg_publish(row, number, name) __cldbg_publish_at(row, number, __cldbg_address_of(name))
