/* Whether an access is valid, and which bytes of private memory have been written.

   A pointer goes with its object and its offset in the object's root, so no address is compared.
   Only a pointer that was kept in memory or made of an integer has lost them. For such pointers,
   each root is listed with its address, and an access looks for the root that the pointer led to
   when it was lost. Its offset counts from there. One root may start where another ends, so each
   also knows between which offsets the work-item has kept pointers to it. */

/* As in AddressSpace; the last stands for the space of a pointer that has lost its object. */
enum { __cldbg_private, __cldbg_global, __cldbg_constant, __cldbg_local, __cldbg_lost };

__cldbg_inlined __cldbg_object __cldbg_make(long size, ulong shadow, uint space, uint shift,
                                            uint root, uint name) {
  const __cldbg_object object = {0, size, 0, shadow, space, shift, root, name, 0};
  return object;
}
__cldbg_inlined __cldbg_object __cldbg_with_note(__cldbg_object object, uint note) {
  object.note = note;
  return object;
}
#define __cldbg_null_object __cldbg_make(0, 0, __cldbg_private, 0, 0, 0)
#define __cldbg_lost_object __cldbg_make(0, 0, __cldbg_lost, 0, 0, 0)

/* A member or a row that lies outside its object keeps that object, which is then the one named.
   A first member has its struct's size as OUTER_SIZE. */
__cldbg_inlined __cldbg_object __cldbg_part(__cldbg_object object, long at, long size,
                                            long outer_size, uint name) {
  if (at < object.begin || at > object.end - size)
    return object;
  const long outer_end = at + outer_size < object.end ? at + outer_size : object.end;
  if (at != object.begin || outer_end > object.outer_end)
    object.outer_end = outer_end;
  object.begin = at, object.end = at + size, object.name = name;
  return object;
}

/* C lets a pointer to a first member become one to its struct, which has SIZE bytes. */
__cldbg_inlined __cldbg_object __cldbg_whole(__cldbg_object object, long at, long size) {
  if (at == object.begin && at + size > object.end && at + size <= object.outer_end)
    object.end = at + size;
  return object;
}

#define __cldbg_in_space(fault, space) ((fault) | (space) << 8)

#define __cldbg_has_index(index, count, size, space, name, site) \
  ((ulong)(index) < (count) || \
   __cldbg_refuse(site, __cldbg_in_space(__cldbg_fault_outside, space), name, \
                  (ulong)(index) * (size), (count) * (size)))

#define __cldbg_is_inside(object, at, size) ((at) >= object.begin && (at) <= object.end - (size))
/* A root is aligned to its own type, so only after a cast to a wider one does its address count. */
#ifdef __cldbg_widens_pointers
#define __cldbg_low_bits(at, lvalue) ((at) | (size_t)&lvalue)
#else
#define __cldbg_low_bits(at, lvalue) (at)
#endif
#define __cldbg_fits(object, at, lvalue, size, alignment, site) \
  ((__cldbg_is_inside(object, at, size) && \
    (__cldbg_low_bits(at, lvalue) & (alignment - 1)) == 0) || \
   __cldbg_refuse(site, \
                  __cldbg_in_space(object.space == __cldbg_lost ? __cldbg_fault_stray \
                                   : __cldbg_is_inside(object, at, size) \
                                       ? __cldbg_fault_misaligned \
                                       : __cldbg_fault_outside, \
                                   object.space), \
                  object.name, (at)-object.begin, object.end - object.begin))

/* An access against a buffer's flags is still made, as most devices make it. */
#define __cldbg_use(object, ban, site) \
  ((void)(object.note & (ban) && __cldbg_refuse(site, __cldbg_fault_banned, object.name, 0, 0)))

__cldbg_inlined void __cldbg_note_written(__cldbg_me_t me, uint note) {
  const uint number = note >> __cldbg_note_bits;
  if (number && !__cldbg_argument_in(me->state, number - 1).is_written)
    __cldbg_argument_in(me->state, number - 1).is_written = 1;
}

#define __cldbg_has_pixel(coordinate, size, dimension, site) \
  ((uint)(coordinate) < (uint)(size) || \
   __cldbg_refuse(site, __cldbg_fault_pixel, dimension, (long)(coordinate), size))

/* A sampler that names no addressing mode has CLK_ADDRESS_NONE. */
#define __cldbg_sampler_note(bits) \
  (((bits) & (CLK_ADDRESS_CLAMP | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_ADDRESS_REPEAT | \
              CLK_ADDRESS_MIRRORED_REPEAT) & ~CLK_ADDRESS_NONE ? 0 : __cldbg_note_stays_inside) | \
   ((bits) & CLK_NORMALIZED_COORDS_TRUE ? __cldbg_note_is_normalized : 0))

/* The mask of the lanes of a colour that an image stores. */
#define __cldbg_channels(order) \
  (order == CLK_RGBA || order == CLK_BGRA || order == CLK_ARGB ? 15 \
   : order == CLK_RGB ? 7 : order == CLK_RG ? 3 : order == CLK_RA ? 9 : order == CLK_A ? 8 : 1)

/* Of the functions that can read and write it: read_imagei, read_imageui, or those for floats. */
#define __cldbg_suffix_for(type) \
  (type == CLK_SIGNED_INT8 || type == CLK_SIGNED_INT16 || type == CLK_SIGNED_INT32 ? 'i' \
   : type == CLK_UNSIGNED_INT8 || type == CLK_UNSIGNED_INT16 || type == CLK_UNSIGNED_INT32 ? 'u' : 'f')

__cldbg_inlined int __cldbg_layer(int layer, int layers) {
  return clamp(layer, 0, layers - 1);
}

/* From the first byte of an asynchronous copy to its end. No buffer is as large as the limit. */
__cldbg_inlined long __cldbg_reach(ulong count, ulong stride, ulong size) {
  const ulong limit = 1ul << 48;
  return count > limit || (stride && count - 1 > limit / stride)
             ? limit
             : ((count - 1) * stride + 1) * size;
}

#define __cldbg_lives(object, site) \
  (!object.root || __cldbg_memory->is_alive[object.root] || \
   __cldbg_refuse(site, __cldbg_fault_dead, object.name, 0, 0))

__cldbg_called void __cldbg_set_bytes(__private uchar* bytes, ulong size, uchar value) {
  for (ulong at = 0; at < size; ++at)
    bytes[at] = value;
}

#define __cldbg_clear(variable) __cldbg_set_bytes((__private uchar*)&variable, sizeof variable, 0)

#ifdef __cldbg_loses_pointers

/* On a GPU, a generic pointer has other bits than the pointer that it was made of. */
#if __OPENCL_C_VERSION__ == 200 || defined(__opencl_c_generic_address_space)
#define __cldbg_address(pointer) (ulong)(size_t)(const volatile void*)(pointer)
#define __cldbg_may_reach(space, other) \
  ((space) == (other) || ((space) == __cldbg_private && (other) != __cldbg_constant))
#else
#define __cldbg_address(pointer) (ulong)(size_t)(pointer)
#define __cldbg_may_reach(space, other) ((space) == (other))
#endif
#define __cldbg_constant_address(pointer) (ulong)(size_t)(pointer)

#define __cldbg_forget_roots(memory) \
  __cldbg_set_bytes(memory->is_alive, __cldbg_root_count, 0), \
      __cldbg_set_bytes(memory->is_kept, __cldbg_root_count, 0)

enum { __cldbg_in_doubt = 1 << 30 };

/* The root of a lost pointer that has since moved by AT, to ADDRESS. Roots may overlap, so of those
   that fit its origin, one that holds ADDRESS too is the best. */
__cldbg_called uint __cldbg_best_root(__cldbg_memory_t memory, ulong address, long at, uint space) {
  uint found = 0, best = 0, verdicts = 0;
  for (uint root = 1; root < __cldbg_root_count; ++root) {
    if (!memory->is_alive[root] || !__cldbg_may_reach(space, memory->roots[root].space))
      continue;
    const ulong offset = address - memory->addresses[root], size = memory->roots[root].end;
    const long origin = offset - at;
    const uint is_valid = offset < size;
    const uint was_kept = memory->is_kept[root] && origin >= memory->least_kept[root] &&
                          origin <= memory->most_kept[root];
    /* A pointer that is moved back may have led just past the end of its root. */
    const uint holds_origin = (ulong)(origin - (at < 0)) < size;
    const uint score = was_kept ? 4 + 2 * is_valid + holds_origin : 2 * holds_origin + is_valid;
    verdicts |= was_kept << is_valid;
    if (score > 0 && score >= best)
      found = root, best = score;
  }
  return found | (verdicts == 3 ? __cldbg_in_doubt : 0);
}

__cldbg_inlined uint __cldbg_root_at(__cldbg_me_t me, __cldbg_memory_t memory, ulong address,
                                     long at, uint space) {
  const uint root = __cldbg_best_root(memory, address, at, space);
  if (root & __cldbg_in_doubt)
    __cldbg_note_gap(me->state, __cldbg_gap_doubtful_root);
  return root & ~__cldbg_in_doubt;
}

__cldbg_called void __cldbg_note_kept(__cldbg_memory_t memory, uint root, long offset) {
  if (!memory->is_kept[root] || offset < memory->least_kept[root])
    memory->least_kept[root] = offset;
  if (!memory->is_kept[root] || offset > memory->most_kept[root])
    memory->most_kept[root] = offset;
  memory->is_kept[root] = 1;
}

/* Before a pointer is written to memory. */
__cldbg_inlined void __cldbg_keep(__cldbg_me_t me, __cldbg_memory_t memory, __cldbg_object object,
                                  long at, ulong address, uint space) {
  const uint root = object.space == __cldbg_lost && at != 0
                        ? __cldbg_root_at(me, memory, address, at, space)
                        : object.root;
  if (root)
    __cldbg_note_kept(memory, root, address - memory->addresses[root]);
}

__cldbg_inlined void __cldbg_regain(__cldbg_me_t me, __cldbg_memory_t memory,
                                    __private __cldbg_object* object, __private long* at,
                                    ulong address, uint space) {
  if (object->space != __cldbg_lost)
    return;
  const uint root = __cldbg_root_at(me, memory, address, *at, space);
  if (root) {
    *object = memory->roots[root];
    *at = address - memory->addresses[root];
    return;
  }
#ifdef __cldbg_shared_name
  /* The host lists further shared virtual memory after the arguments. */
  for (uint number = __cldbg_parameter_count;
       number < me->state->arguments && __cldbg_may_reach(space, __cldbg_global); ++number) {
    const __cldbg_argument known = __cldbg_argument_in(me->state, number);
    if (address - known.address < known.size) {
      *object = __cldbg_with_note(
          __cldbg_make(known.size, known.cells, __cldbg_global, 0, 0, __cldbg_shared_name),
          known.note);
      *at = address - known.address;
      return;
    }
  }
#endif
#ifdef __cldbg_has_unlisted_roots
  if (address >= 4096 && space != __cldbg_local) {
    __cldbg_note_gap(me->state, __cldbg_gap_unlisted_root);
    *object = __cldbg_make(LONG_MAX, 0, space, 0, 0, 0);
    *at = 0;
  }
#endif
}

#else
#define __cldbg_forget_roots(memory) (void)0
#endif

/* A value's unwritten lanes are the bits of a mask. That of a scalar has all its bits alike, so
   that it also serves for a vector that is made of the scalar. */
#define __cldbg_lane(mask, lane) (0u - ((mask) >> (lane)&1))
#define __cldbg_any(mask) ((mask) ? ~0u : 0u)

__cldbg_called uint __cldbg_read_marks(const __private uchar* marks, uint lanes, uint lane_size) {
  uint mask = 0;
  for (uint at = 0; at < lanes * lane_size; ++at)
    mask |= (uint)marks[at] << at / lane_size;
  return lanes == 1 ? 0u - mask : mask;
}

__cldbg_called void __cldbg_write_marks(__private uchar* marks, uint lanes, uint lane_size,
                                        uint mask) {
  for (uint at = 0; at < lanes * lane_size; ++at)
    marks[at] = mask >> at / lane_size & 1;
}

__cldbg_called void __cldbg_copy_marks(__private uchar* to, const __private uchar* from,
                                       ulong size) {
  for (ulong at = 0; at < size; ++at)
    to[at] = from[at];
}

/* DATA has a '1' for each byte of a struct that is no padding. */
__cldbg_called uint __cldbg_lacks_data(const __private uchar* marks, __constant char* data) {
  uint lacks = 0;
  for (ulong at = 0; data[at]; ++at)
    lacks |= marks[at] && data[at] == '1';
  return lacks;
}

#define __cldbg_marks(at) (__cldbg_memory->marks + (at))
