/* The first of the files that are put before a program that is checked. This one has the state that
   the device shares with the host, and what each work-item knows of itself.
   lib/observe/check/launch_check.cpp lays the state out, and defines the macros for its sizes. */

#if __OPENCL_C_VERSION__ >= 120
#define __cldbg_static static
#else
#define __cldbg_static __attribute__((internal_linkage))
#endif

/* Inlined, these would multiply the time that a runtime takes to compile the kernel. None calls
   another, as NVIDIA's assembler (driver 580) has made wrong code for deeply nested calls. */
#define __cldbg_called __cldbg_static __attribute__((noinline))

/* Inlining a function that returns a struct leaves a note of LLVM's, which Oclgrind cannot run. */
#ifdef __cldbg_is_simulated
#define __cldbg_inlined __cldbg_called
#define __cldbg_function_attribute __attribute__((noinline))
#else
#define __cldbg_inlined __cldbg_static __attribute__((always_inline))
#define __cldbg_function_attribute
#endif

/* The next three types mirror those of lib/observe/check/device_state.hpp. */
typedef struct {
  ulong site, other_site, who, fault, object, first, second;
} __cldbg_entry;

typedef struct {
  ulong size, cells, shift, note, start, address, is_written;
} __cldbg_argument;

typedef struct {
  ulong first_group, end_group, most_turns, width, height, groups_start, group_words, arguments;
  uint is_cut, gaps, entries, unused;
  uint keys[__cldbg_key_count], ranks[__cldbg_key_count];
  __cldbg_entry log[2 * __cldbg_key_count];
} __cldbg_state;
typedef volatile __global __cldbg_state* __cldbg_state_t;

/* The start of each group's part of the state. The cells of its __local memory follow. */
typedef struct {
  uint votes[2][4];
  ulong proposal;
  uint has_acquired;
} __cldbg_group;

/* What a pointer may reach: the bytes from BEGIN to END of a variable or a buffer, its root. */
typedef struct {
  long begin, end;
  ulong shadow; /* The root's first cell or first mark; 0 if it has none. */
  uint space;
  uint shift; /* A cell stands for 1 << SHIFT bytes. */
  uint root;  /* Its number and life, if it is listed; else 0. */
  uint name;  /* The number of its name; 0 for a null pointer. */
  uint note;  /* A buffer's. */
  /* Of a first member or a row, these are of the largest object that starts with it, or of the array
     that holds that. Of anything else, they are its own. */
  uint outer_name;
  long outer_begin, outer_end;
} __cldbg_object;

/* What goes with an argument or a result. */
typedef struct {
  uint unwritten;
  long at;
  __cldbg_object object;
} __cldbg_passed;

/* The events of asynchronous copies have numbers from 1 (copies.cl). It has waited for all before
   FIRST_OPEN, and for those after it that have a bit in WAITED. */
typedef struct {
  uint first_open, next;
  ulong waited;
} __cldbg_events;

typedef struct {
  __cldbg_state_t state;
  __cldbg_state_t findings; /* The state, or null once what it does proves nothing any more. */
  ulong who;                /* Its group's number, and below that its own in the group. */
  ulong group;              /* Where its group's part starts, in words. */
#ifdef __cldbg_local_words
  __local ulong* local_part;
#endif
  ulong global_stamp, local_stamp, image_stamp, turns;
  __cldbg_events events;
  uint open_copy; /* The site of the oldest copy that it has not waited for. */
  uint votes, is_stopped;
  uint fork, fork_scope, was_led; /* See __cldbg_decide. */
  __cldbg_passed passed[__cldbg_most_passed];
} __cldbg_work_item;
typedef __private __cldbg_work_item* __cldbg_me_t;

/* OpenCL C has no recursion, so each private variable can have one fixed place here. These are
   indexed by variables, and would keep the above out of registers if they were part of it. */
typedef struct {
  uchar marks[__cldbg_mark_count]; /* For each byte of private memory; odd if it is unwritten. */
  uchar lives[__cldbg_root_count]; /* Odd while it is alive. */
#ifdef __cldbg_has_copies
  ushort copy_sites[64]; /* By the lowest bits of their events. */
#endif
#ifdef __cldbg_loses_pointers
  ulong addresses[__cldbg_root_count];
  __cldbg_object roots[__cldbg_root_count];
#endif
} __cldbg_private_state;
typedef __private __cldbg_private_state* __cldbg_memory_t;

#define __cldbg_words(state) ((volatile __global ulong*)(state))
#define __cldbg_group_at(state, word) \
  ((volatile __global __cldbg_group*)(__cldbg_words(state) + (word)))
#define __cldbg_argument_in(state, number) (((__global __cldbg_argument*)((state) + 1))[number])
#define __cldbg_argument_at(number) __cldbg_argument_in(__cldbg_buffer, number)

__cldbg_inlined void __cldbg_note_gap(__cldbg_state_t state, uint gap) {
  if (!(state->gaps & gap))
    atomic_or(&state->gaps, gap);
}

/* A pair of sites gets an entry only from a work-item that is lower than all before it, so the
   lowest one is named in whatever order they run. Half of the log is kept for first entries. */
__cldbg_inlined void __cldbg_log(__cldbg_state_t state, uint site, uint other_site, ulong who,
                                 ulong lowness, uint fault, uint object, ulong first,
                                 ulong second) {
  const uint key = site << 16 | other_site;
  uint at = key * 2654435761u >> 16, found = 0;
  for (uint tries = 0; tries < 64 && found != key; ++tries) {
    at = (at + 1) % __cldbg_key_count;
    found = state->keys[at];
    if (!found)
      found = atomic_cmpxchg(&state->keys[at], 0u, key);
    if (!found)
      found = key;
  }
  const uint rank = lowness < UINT_MAX ? UINT_MAX - (uint)lowness : 1;
  if (found != key) {
    __cldbg_note_gap(state, __cldbg_gap_full_log);
  } else if (rank > state->ranks[at]) {
    const uint before = atomic_max(&state->ranks[at], rank);
    if (before == 0 || (before < rank && state->entries < __cldbg_key_count)) {
      const uint place = atomic_inc(&state->entries);
      if (place < 2 * __cldbg_key_count) {
        volatile __global __cldbg_entry* entry = &state->log[place];
        entry->site = site, entry->other_site = other_site, entry->who = who;
        entry->fault = fault, entry->object = object, entry->first = first, entry->second = second;
      } else if (before == 0) {
        __cldbg_note_gap(state, __cldbg_gap_full_log);
      }
    }
  }
}

__cldbg_called void __cldbg_report(__cldbg_state_t state, uint site, uint other_site, ulong who,
                                   uint fault, uint object, ulong first, ulong second) {
  if (state)
    __cldbg_log(state, site, other_site, who, who, fault, object, first, second);
}

/* The value of the first two is false. The site 0 stands for a check that is not wanted. */
#define __cldbg_refuse(site, fault, object, first, second) \
  (__cldbg_report(__cldbg_me->findings, site, 0, __cldbg_me->who, fault, object, first, second), 0)
#define __cldbg_find(site) __cldbg_refuse(site, __cldbg_fault_plain, 0, 0, 0)
#define __cldbg_find_if(holds, site) ((void)((site) && (holds) && __cldbg_find(site)))

__cldbg_inlined ulong __cldbg_group_number(void) {
  return get_group_id(0) +
         get_num_groups(0) * (get_group_id(1) + get_num_groups(1) * get_group_id(2));
}

/* These count only the work-items that a smaller last group has. */
__cldbg_inlined uint __cldbg_item_number(void) {
  return get_local_id(0) +
         get_local_size(0) * (get_local_id(1) + get_local_size(1) * get_local_id(2));
}
__cldbg_inlined uint __cldbg_item_count(void) {
  return get_local_size(0) * get_local_size(1) * get_local_size(2);
}

/* The stamps are explained in stamps.cl. */
#define __cldbg_tag_shift 2
#define __cldbg_item_shift 18
#define __cldbg_clock_shift (__cldbg_item_shift + __cldbg_item_bits)
#define __cldbg_group_shift (64 - __cldbg_group_bits)
#define __cldbg_last_item ((1ul << __cldbg_item_bits) - 1)

__cldbg_inlined void __cldbg_start(__cldbg_me_t me, __global __cldbg_state* state) {
  const ulong group = __cldbg_group_number();
  const ulong item =
      get_local_id(0) + state->width * (get_local_id(1) + state->height * get_local_id(2));
  me->state = me->findings = state;
  me->who = group << __cldbg_item_bits | item;
  me->group = state->groups_start + (group - state->first_group) * state->group_words;
  me->local_stamp = item << __cldbg_item_shift | 1ul << __cldbg_clock_shift;
  me->global_stamp = me->image_stamp = me->local_stamp | group << __cldbg_group_shift;
  me->events.first_open = me->events.next = 1;
  me->turns = me->events.waited = me->open_copy = me->votes = me->is_stopped = 0;
  me->fork = me->fork_scope = me->was_led = 0;
#ifdef __cldbg_knows_sub_groups
  if (get_sub_group_id() != item / get_max_sub_group_size())
    __cldbg_note_gap(state, __cldbg_gap_sub_groups);
#endif
}

/* Where the parts of all groups would take too much memory, each run makes only some groups. */
#ifdef __cldbg_runs_in_batches
#define __cldbg_is_left_out \
  (__cldbg_group_number() < __cldbg_buffer->first_group || \
   __cldbg_group_number() >= __cldbg_buffer->end_group)
#else
#define __cldbg_is_left_out 0
#endif

/* Where a device has fast __local memory to spare, a group keeps its cells there. */
#ifdef __cldbg_local_words
__cldbg_inlined void __cldbg_clear_part(__cldbg_me_t me, __local ulong* part) {
  me->local_part = part;
  for (uint at = __cldbg_item_number(); at < __cldbg_local_words; at += __cldbg_item_count())
    part[at] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
}
#define __cldbg_take_local_part \
  __local ulong __cldbg_local_part[__cldbg_local_words]; \
  __cldbg_clear_part(__cldbg_me, __cldbg_local_part)
#else
#define __cldbg_take_local_part
#endif

#define __cldbg_begin \
  if (__cldbg_is_left_out) \
    return; \
  __cldbg_work_item __cldbg_me[1]; \
  __cldbg_private_state __cldbg_memory[1]; \
  __cldbg_start(__cldbg_me, __cldbg_buffer); \
  __cldbg_take_local_part; \
  __cldbg_forget_roots(__cldbg_memory)
