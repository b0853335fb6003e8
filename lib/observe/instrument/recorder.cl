/* Put before each program that is recorded. lib/observe/recording/log_buffer.cpp lays out the buffer, and
   log_plan.hpp describes the entries. A work-item outside the recorded group has no log, or the
   one that other_groups.cl describes. */

#ifdef __cldbg_some_groups
#define __cldbg_skip_other_groups(buffer) \
  const ulong __cldbg_own_group = \
      get_group_id(0) + get_num_groups(0) * (get_group_id(1) + get_num_groups(1) * get_group_id(2)); \
  if (__cldbg_own_group < buffer[0] || __cldbg_own_group >= buffer[1]) \
    return;
#else
#define __cldbg_skip_other_groups(buffer)
#endif

#ifndef __cldbg_unlogged

typedef struct {
  ulong used, needed, capacity, entries_left_out, is_first, is_stopped, is_faulty;
  ulong gap_begin, gap_end, gap_at, entries_in_gap;
  ulong sought, sought_size; /* The addresses whose writer is wanted. */
  ulong found_at[2], watched_count;
} __cldbg_log_part;
typedef __global __cldbg_log_part* __cldbg_log_t;

/* Inlined, these would multiply the time that a runtime takes to compile the kernel. */
#define __cldbg_function __attribute__((noinline))
/* What those share is inlined. With calls nested three deep, NVIDIA's optimising assembler (driver
   580) made code for an async copy's entry that read from address 0. */
#define __cldbg_shared_part __attribute__((always_inline))

/* BITS gets a PointerBits. ANY is some address that is not null. */
__cldbg_shared_part void __cldbg_describe_pointers(__global ulong* bits, size_t any) {
#if __OPENCL_C_VERSION__ == 200 || defined(__opencl_c_generic_address_space)
  /* PoCL 3 claims the generic address space, but takes a plain pointer for a private one. */
  bits[0] = (ulong)(void*)__builtin_choose_expr(__builtin_types_compatible_p(void*, __private void*),
                                                (__private void*)any, (__local void*)any) - any;
  bits[1] = (ulong)(void*)(__private void*)any - any;
#endif
  bits[2] = (ulong)(__local void*)0;
}

__cldbg_function __cldbg_log_t __cldbg_open(__global ulong* buffer, ulong base, ulong x, ulong y,
                                            ulong z) {
  __global ulong *origin = buffer + 2, *size = buffer + 5, *sought = buffer + 8;
  __global ulong *pointer_bits = buffer + 10, *starts = buffer + 13;
  x -= origin[0], y -= origin[1], z -= origin[2];
  if (x >= size[0] || y >= size[1] || z >= size[2])
#ifdef __cldbg_all_groups
    return (__cldbg_log_t)(buffer + starts[size[0] * size[1] * size[2]]);
#else
    return 0;
#endif
  __cldbg_log_t log = (__cldbg_log_t)(buffer + starts[x + size[0] * (y + size[1] * z)]);
  log->sought = base + sought[0], log->sought_size = sought[1];
  if (log->is_first)
    __cldbg_describe_pointers(pointer_bits, size[0]);
  return log;
}

#define __cldbg_begin_log(buffer, base) \
  __cldbg_skip_other_groups(buffer) \
  __cldbg_log_t __cldbg_log = \
      __cldbg_open(buffer, base, get_global_id(0), get_global_id(1), get_global_id(2)); \
  __cldbg_program_variables(__cldbg_first(__cldbg_log))
#define __cldbg_end(buffer) (void)0

/* Once an entry does not fit, all later ones are only counted. */
__cldbg_shared_part __global uint* __cldbg_log_entry(__cldbg_log_t to, uint point, ulong where,
                                                     uint words) {
  if (to->is_stopped)
    return 0;
  to->needed += words;
  if (to->needed > to->gap_begin && to->needed <= to->gap_end) {
    ((__global ulong*)(to + 1))[(to->capacity + 1) / 2 + point] = where + 1;
    ++to->entries_in_gap;
    to->gap_at = to->used;
    return 0;
  }
  if (to->entries_left_out || to->used + words > to->capacity) {
    ++to->entries_left_out;
    return 0;
  }
  __global uint* entry = (__global uint*)(to + 1) + to->used;
  to->used += words;
  entry[0] = point;
  if (words > 1)
    entry[1] = where, entry[2] = where >> 32;
  return entry;
}

__cldbg_function void __cldbg_log_mark(__cldbg_log_t to, uint point) {
  if (to)
    __cldbg_log_entry(to, point, 0, 1);
}

/* LLVM's SLP vectoriser takes a time that grows with the square of a basic block's length. So some
   marks follow a test that no compiler can see through, and that ends the block. */
__cldbg_function int __cldbg_has_log(volatile __cldbg_log_t to) {
  return to != 0;
}
#define __cldbg_mark(to, point) \
  ((point) % 61 != 60 || __cldbg_has_log(to) ? __cldbg_log_mark(to, point) : (void)0)

__cldbg_function void __cldbg_found(__cldbg_log_t to, uint point, int bit) {
  if (!to)
    return;
  __cldbg_log_entry(to, point, 0, 1);
  if (!to->found_at[bit])
    to->found_at[bit] = to->needed;
}
/* A function that a condition calls has no log, and so tests no condition itself. */
#define __cldbg_match(log, point, bit, holds) \
  __cldbg_found(log && !log->is_stopped && (holds) ? log : 0, point, bit)

/* The write itself is in the log anyway. */
__cldbg_function void __cldbg_wrote(__cldbg_log_t to, ulong where, ulong size) {
  if (to && where < to->sought + to->sought_size && to->sought < where + size)
    to->found_at[0] = to->needed;
}

__cldbg_function void __cldbg_value(__cldbg_log_t to, uint point, ulong where, ulong bits) {
  __global uint* entry = to ? __cldbg_log_entry(to, point, where, 5) : 0;
  if (entry)
    entry[3] = bits, entry[4] = bits >> 32, to->is_faulty = 0;
}

/* Right after an invalid access (guarded.cl), FROM may lead nowhere. */
#define __cldbg_define_bytes(name, space) \
  __cldbg_shared_part void name##_entry(__cldbg_log_t to, uint point, ulong where, \
                                        const volatile space void* from, uint size) { \
    __global uint* entry = to ? __cldbg_log_entry(to, point, where, 4 + (size + 3) / 4) : 0; \
    if (!entry) \
      return; \
    entry[3] = size; \
    for (uint at = 0; at < size; ++at) \
      ((__global uchar*)(entry + 4))[at] = \
          to->is_faulty ? 0 : ((const volatile space uchar*)from)[at]; \
    to->is_faulty = 0; \
  } \
  __cldbg_function void name(__cldbg_log_t to, uint point, ulong where, \
                             const volatile space void* from, uint size) { \
    name##_entry(to, point, where, from, size); \
  }

/* The checks leave out a copy that is partly invalid. Its entry has only the size of its target. */
__cldbg_shared_part void __cldbg_skipped_copy(__cldbg_log_t to, uint point, ulong where, uint range) {
  __global uint* entry = __cldbg_log_entry(to, point, where, 5);
  if (entry)
    entry[3] = sizeof range, entry[4] = range;
  to->is_faulty = 0;
}
#define __cldbg_copied_range(count, stride, size) \
  ((count | stride) >> 24 || (count - 1) * stride >> 24 ? UINT_MAX : ((count - 1) * stride + 1) * size)

/* COUNT elements that the group copies together. Strides count elements. */
#define __cldbg_define_copy(name, space, bytes, writes_buffer) \
  __cldbg_function void name(__cldbg_log_t to, uint point, ulong where, ulong where_stride, \
                             const space void* from, ulong from_stride, ulong count, uint size) { \
    for (ulong at = 0; writes_buffer && to && to->watched_count && at < count; ++at) \
      __cldbg_mark_bytes(to, where + at * where_stride * size, size); \
    if (!to || !to->is_first) \
      return; \
    if (to->is_faulty) { \
      __cldbg_skipped_copy(to, point, where, __cldbg_copied_range(count, where_stride, size)); \
      return; \
    } \
    if (where_stride == 1 && from_stride == 1) \
      size *= count, count = 1; \
    for (ulong at = 0; at < count; ++at) \
      bytes##_entry(to, point, where + at * where_stride * size, \
                    (const space uchar*)from + at * from_stride * size, size); \
  }

/* For what is the same in all work-items. */
__cldbg_function __cldbg_log_t __cldbg_first(__cldbg_log_t to) {
  return to && to->is_first ? to : 0;
}

/* It follows the program, whose variables it names. */
__cldbg_function void __cldbg_program_variables(__cldbg_log_t __cldbg_log);

#endif
