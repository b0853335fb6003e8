/* Follows recorder.cl. Where all groups run at once, nothing tells when another group has written.
   So the work-items outside the recorded group share one part of the log, which takes no entries,
   and set a bit there for each byte of a buffer that they write. */

#if defined(__cldbg_all_groups) && !defined(__cldbg_unlogged)

/* One for each of the kernel's parameters follows the part's header, and then the bits. */
typedef struct {
  ulong address, size, first_bit;
} __cldbg_watched;
#define __cldbg_watched_in(part) ((__global __cldbg_watched*)((part) + 1))

__cldbg_function void __cldbg_watch(__cldbg_log_t part, uint parameter, ulong address) {
  if (part->watched_count)
    __cldbg_watched_in(part)[parameter].address = address;
}

__cldbg_shared_part void __cldbg_mark_bytes(__cldbg_log_t part, ulong where, ulong size) {
  __global __cldbg_watched* buffer = __cldbg_watched_in(part);
  volatile __global uint* bits = (volatile __global uint*)(buffer + part->watched_count);
  for (ulong left = part->watched_count; left > 0; --left, ++buffer)
    for (ulong at = where - buffer->address, end = at + size; at < min(end, buffer->size); ++at) {
      const ulong bit = buffer->first_bit + at;
      if (!(bits[bit / 32] >> bit % 32 & 1))
        atomic_or(bits + bit / 32, 1u << bit % 32);
    }
}

__cldbg_function void __cldbg_changes(__cldbg_log_t part, ulong where, ulong size) {
  if (part)
    __cldbg_mark_bytes(part, where, size);
}

#else
#define __cldbg_watch(part, parameter, address) (void)0
#define __cldbg_mark_bytes(part, where, size) (void)0
#define __cldbg_changes(part, where, size) (void)0
#endif

/* Pointers into different address spaces may have the same bits. A generic one is listed as
   private, and has the bits of the global one that it was made from. */
#if __OPENCL_C_VERSION__ == 200 || defined(__opencl_c_generic_address_space)
#define __cldbg_changes_generic __cldbg_changes
#define __cldbg_wrote_generic __cldbg_wrote
#else
#define __cldbg_changes_generic(part, where, size) (void)0
#define __cldbg_wrote_generic(log, where, size) (void)0
#endif
