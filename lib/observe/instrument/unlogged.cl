/* Follows recorder.cl, and takes its place in a build that logs nothing. That has the kernel's speed,
   and serves a search, and the groups that are not recorded. Its buffer is a SearchBuffer of
   lib/observe/recording/log_buffer.hpp. */

#ifdef __cldbg_unlogged

/* A check only sets a private bit, so that the kernel's loops can still be vectorised. */
typedef struct {
  int found;
  ulong sought, sought_size; /* The addresses whose writer is wanted. */
} __cldbg_search;
typedef __private __cldbg_search* __cldbg_log_t;

#define __cldbg_begin_log(buffer, base) \
  __cldbg_skip_other_groups(buffer) \
  __cldbg_search __cldbg_searched = {0, base + buffer[2], buffer[3]}; \
  __cldbg_log_t __cldbg_log = &__cldbg_searched

void __cldbg_note(__cldbg_log_t search, int found) {
  search->found |= found;
}
#define __cldbg_match(log, point, bit, holds) (log ? __cldbg_note(log, (holds) << bit) : (void)0)

void __cldbg_wrote(__cldbg_log_t search, ulong where, ulong size) {
  search->found |= where < search->sought + search->sought_size && search->sought < where + size;
}

/* An async copy to a buffer belongs to the group's first work-item. */
void __cldbg_copied(__cldbg_log_t search, ulong where, ulong stride, ulong count, ulong size) {
  if (search->sought_size > 0 && get_local_id(0) + get_local_id(1) + get_local_id(2) == 0)
    for (ulong at = 0; at < count; ++at)
      __cldbg_wrote(search, where + at * stride * size, size);
}

void __cldbg_tally(__global ulong* buffer, int found) {
  if (!found)
    return;
  uint id = 0;
  for (int dimension = 2; dimension >= 0; --dimension)
    id = id * get_global_size(dimension) + get_global_id(dimension) - get_global_offset(dimension);
  volatile __global uint* tally = (volatile __global uint*)(buffer + 4) + (found & 1 ? 0 : 2);
  atomic_min(tally, id);
  atomic_inc(tally + 1);
}
#define __cldbg_end(buffer) __cldbg_tally(buffer, __cldbg_log->found)

#define __cldbg_mark(log, point) (void)0
#define __cldbg_value(log, point, where, bits) (void)0
#define __cldbg_bytes(log, point, where, from, size) (void)0
#define __cldbg_bytes_global __cldbg_bytes
#define __cldbg_bytes_constant __cldbg_bytes
#define __cldbg_bytes_local __cldbg_bytes
#define __cldbg_copy_global(log, point, where, stride, from, from_stride, count, size) (void)0
#define __cldbg_copy_local(log, point, where, stride, from, from_stride, count, size) \
  __cldbg_copied(log, where, stride, count, size)
#define __cldbg_define_bytes(name, space)
#define __cldbg_define_copy(name, space, bytes, writes_buffer)

#endif
