/* The checks of shared memory, as the emitted code calls them. stamps.cl explains the method. */

/* A stamp tells an atomic's scope by its site, and so cannot tell one that a variable gives. */
#define __cldbg_note_scope(scope, is_local) \
  ((scope == memory_scope_work_group && !is_local) || scope == __OPENCL_MEMORY_SCOPE_SUB_GROUP \
       ? __cldbg_note_gap(__cldbg_me->state, __cldbg_gap_scope) : (void)0)

#ifdef __cldbg_has_cells

__cldbg_inlined __cldbg_access __cldbg_access_by(__cldbg_me_t me, uint space, uint how, uint site) {
  __cldbg_access access = {me->global_stamp, how, site};
  if (space == __cldbg_local)
    access.stamp = me->local_stamp, access.how |= __cldbg_in_local;
#ifdef __cldbg_has_copies
  access.events = me->events;
#endif
#ifdef __cldbg_knows_sub_groups
  access.sub_group_size = get_max_sub_group_size();
#endif
  return access;
}

__cldbg_inlined __cldbg_access __cldbg_access_to_pixel(__cldbg_me_t me, uint site) {
  __cldbg_access access = __cldbg_access_by(me, __cldbg_global, 0, site);
  access.stamp = me->image_stamp;
  return access;
}

/* The first arguments of the next two. */
#define __cldbg_cells(shadow, shift, at) __cldbg_me, (shadow) + 4 * ((at) >> (shift)), shift

#define __cldbg_global_cell(me, word) \
  (volatile __global __cldbg_cell*)(__cldbg_words(me->state) + (word))
#define __cldbg_local_cell(me, word) \
  (volatile __local __cldbg_cell*)(me->local_part + (uint)((word)-me->group))

#if defined(__cldbg_local_words) && defined(__cldbg_has_plain_clocks)
/* The usual read of one cell, without a call. It is false if there is something to report. Once a
   cell has two readers since the last barrier, any write meets one of them, so more add nothing. */
__cldbg_inlined bool __cldbg_read_quickly(volatile __local __cldbg_cell* cell,
                                          __cldbg_access access) {
  const ulong flags = __cldbg_atomic | __cldbg_unwritten;
  const ulong other_read = cell->other_read;
  if ((other_read ^ access.stamp) >> __cldbg_clock_shift ||
      (other_read & flags) != __cldbg_second_reader)
    __cldbg_local_add_reader(cell, access);
  const ulong write = cell->write;
  return write && !(write & flags) && !__cldbg_apart(write, access.stamp, access);
}
#else
#define __cldbg_read_quickly(cell, access) false
#endif

/* cells.cl explains these two. */
__cldbg_inlined uint __cldbg_read_cells(__cldbg_me_t me, ulong word, uint shift, uint size,
                                        uint lane_shift, __private uchar* marks,
                                        __cldbg_access access) {
#ifdef __cldbg_local_words
  if (access.how & __cldbg_in_local) {
    if (size == 1 << shift && !marks && me->findings &&
        __cldbg_read_quickly(__cldbg_local_cell(me, word), access))
      return 0;
    return __cldbg_local_read_cells(me->findings, __cldbg_local_cell(me, word), word, shift, size,
                                    lane_shift, marks, access);
  }
#endif
  return __cldbg_global_read_cells(me->findings, __cldbg_global_cell(me, word), word, shift, size,
                                   lane_shift, marks, access);
}

__cldbg_inlined uint __cldbg_write_cells(__cldbg_me_t me, ulong word, uint shift, uint size,
                                         uint lane_shift, const __private uchar* marks,
                                         uint unwritten, const __private uchar* value,
                                         __cldbg_access access) {
#ifdef __cldbg_local_words
  if (access.how & __cldbg_in_local)
    return __cldbg_local_write_cells(me->findings, __cldbg_local_cell(me, word), word, shift, size,
                                     lane_shift, marks, unwritten, value, access);
#endif
  return __cldbg_global_write_cells(me->findings, __cldbg_global_cell(me, word), word, shift, size,
                                    lane_shift, marks, unwritten, value, access);
}

#ifdef __cldbg_has_copies
__cldbg_inlined __cldbg_access __cldbg_access_by_copy(__cldbg_me_t me, uint space, uint event,
                                                      uint site) {
  __cldbg_access access = __cldbg_access_by(me, space, __cldbg_by_group, site);
  access.stamp |= __cldbg_last_item << __cldbg_item_shift;
  access.event = event;
  return access;
}

/* The group's work-items share the elements out. Steps count bytes. Unless the index is
   volatile, PoCL 3.1 makes code of this loop that crashes in a group of two. */
__cldbg_inlined void __cldbg_copy_cells(__cldbg_me_t __cldbg_me, __cldbg_object to, long to_at,
                                        ulong to_step, __cldbg_object from, long from_at,
                                        ulong from_step, ulong count, uint size, uint lane_shift,
                                        uint event, uint write_site, uint read_site,
                                        uint unwritten_site) {
  for (volatile ulong at = __cldbg_item_number(); at < count; at += __cldbg_item_count()) {
    uint unwritten = 0;
    if (from.shadow)
      unwritten = __cldbg_read_cells(
          __cldbg_cells(from.shadow, from.shift, from_at + at * from_step), size, lane_shift, 0,
          __cldbg_access_by_copy(__cldbg_me, from.space, event, read_site));
    __cldbg_find_if(unwritten && to.space != __cldbg_local, unwritten_site);
    if (to.shadow)
      __cldbg_write_cells(__cldbg_cells(to.shadow, to.shift, to_at + at * to_step), size,
                          lane_shift, 0, unwritten, 0,
                          __cldbg_access_by_copy(__cldbg_me, to.space, event, write_site));
  }
}
#endif

/* Images got a fence of their own together with read_write. A program without such an image may
   have been written for an older version, in which the fence of __global memory serves. */
#if defined(CLK_IMAGE_MEM_FENCE) && defined(__cldbg_has_read_write_images)
#define __cldbg_fences_of_images CLK_IMAGE_MEM_FENCE
#elif defined(CLK_IMAGE_MEM_FENCE)
#define __cldbg_fences_of_images (CLK_GLOBAL_MEM_FENCE | CLK_IMAGE_MEM_FENCE)
#else
#define __cldbg_fences_of_images CLK_GLOBAL_MEM_FENCE
#endif

/* A barrier of the group sets the sub-group's count back to 0. */
__cldbg_inlined void __cldbg_tick(__cldbg_me_t me, uint flags, bool is_whole_group) {
  const ulong sub_clock = ((1ul << __cldbg_sub_clock_bits) - 1) << __cldbg_clock_shift;
  const ulong skipped = is_whole_group ? sub_clock : 0;
  const ulong global_before = me->global_stamp, local_before = me->local_stamp;
  if (flags & CLK_LOCAL_MEM_FENCE)
    me->local_stamp = (local_before | skipped) + (1ul << __cldbg_clock_shift);
  if (flags & CLK_GLOBAL_MEM_FENCE)
    me->global_stamp = (global_before | skipped) + (1ul << __cldbg_clock_shift);
#ifdef __cldbg_has_pixel_cells
  if (flags & __cldbg_fences_of_images)
    me->image_stamp = (me->image_stamp | skipped) + (1ul << __cldbg_clock_shift);
  if ((me->image_stamp ^ global_before) >> __cldbg_group_shift)
    __cldbg_note_gap(me->state, __cldbg_gap_clock);
#endif
  const ulong changes = (me->global_stamp ^ global_before) | (me->local_stamp ^ local_before);
  if ((me->global_stamp ^ global_before) >> __cldbg_group_shift ||
      (!is_whole_group && changes & ~sub_clock))
    __cldbg_note_gap(me->state, __cldbg_gap_clock);
}

/* The cells of __local memory may lie in __global memory. */
#define __cldbg_fence_of_cells (CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)

#else
#define __cldbg_tick(me, flags, is_whole_group) (void)0
#define __cldbg_fence_of_cells 0
#endif
