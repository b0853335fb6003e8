/* Whether an access is valid, and which bytes of private memory have been written.

   A pointer goes with its object and its offset in the object's root, so no address is compared.
   Only a pointer that was kept in memory or made of an integer has lost them. For such pointers,
   each root is listed with its address. A pointer in private memory has its root's number in its
   marks. For any other, an access looks for the root that the pointer led to when it was lost. */

/* As in AddressSpace; the last stands for the space of a pointer that has lost its object. */
enum { __cldbg_private, __cldbg_global, __cldbg_constant, __cldbg_local, __cldbg_lost };

__cldbg_inlined __cldbg_object __cldbg_make(long size, ulong shadow, uint space, uint shift,
                                            uint root, uint name) {
  const __cldbg_object object = {0, size, shadow, space, shift, root, name, 0, name, 0, size};
  return object;
}
__cldbg_inlined __cldbg_object __cldbg_with_note(__cldbg_object object, uint note) {
  object.note = note;
  return object;
}
#define __cldbg_null_object __cldbg_make(0, 0, __cldbg_private, 0, 0, 0)
#define __cldbg_lost_object(root) __cldbg_make(0, 0, __cldbg_lost, 0, root, 0)

/* A member or a row that lies outside its object keeps that object, which is then the one named. */
__cldbg_inlined __cldbg_object __cldbg_part(__cldbg_object object, long at, long size,
                                            bool may_start_struct, uint name) {
  if (at < object.begin || at > object.end - size)
    return object;
  if (!may_start_struct)
    object.outer_begin = at, object.outer_end = at + size, object.outer_name = name;
  else if (at != object.begin)
    object.outer_begin = object.begin, object.outer_end = object.end, object.outer_name = object.name;
  object.begin = at, object.end = at + size, object.name = name;
  return object;
}

__cldbg_inlined __cldbg_object __cldbg_outer(__cldbg_object object, bool is_meant) {
  if (is_meant)
    object.begin = object.outer_begin, object.end = object.outer_end, object.name = object.outer_name;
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

/* A loop or a second call gives a variable a new life. So a root counts the starts and ends of its
   lives, and a pointer has that count above the root's number. */
#define __cldbg_root_bits 20
#define __cldbg_number_of(root) ((root) & ((1 << __cldbg_root_bits) - 1))
#define __cldbg_start_life(number) (__cldbg_memory->lives[number] |= 1)
#define __cldbg_end_life(number) (__cldbg_memory->lives[number] += __cldbg_memory->lives[number] & 1)
#define __cldbg_in_this_life(number) \
  (number | (__cldbg_memory->lives[number] | 1) << __cldbg_root_bits)
#define __cldbg_lives(object, site) \
  (!object.root || \
   __cldbg_memory->lives[__cldbg_number_of(object.root)] == object.root >> __cldbg_root_bits || \
   __cldbg_refuse(site, __cldbg_fault_dead, object.name, 0, 0))

__cldbg_called void __cldbg_set_bytes(__private uchar* bytes, ulong size, uchar value) {
  for (ulong at = 0; at < size; ++at)
    bytes[at] = value;
}

#define __cldbg_clear(variable) __cldbg_set_bytes((__private uchar*)&variable, sizeof variable, 0)

#if __cldbg_root_count > 1
#define __cldbg_forget_roots(memory) __cldbg_set_bytes(memory->lives, __cldbg_root_count, 0)
#else
#define __cldbg_forget_roots(memory) (void)0
#endif

#ifdef __cldbg_loses_pointers

/* On a GPU, a generic pointer has other bits than the pointer that it was made of. PoCL 3 claims the
   generic address space, but takes a plain pointer for a private one. */
#if __OPENCL_C_VERSION__ == 200 || defined(__opencl_c_generic_address_space)
#define __cldbg_address(pointer) \
  (ulong)(size_t)(const volatile void*)__builtin_choose_expr( \
      __builtin_types_compatible_p(void*, __private void*), (size_t)(pointer), pointer)
#define __cldbg_may_reach(space, other) \
  ((space) == (other) || ((space) == __cldbg_private && (other) != __cldbg_constant))
#else
#define __cldbg_address(pointer) (ulong)(size_t)(pointer)
#define __cldbg_may_reach(space, other) ((space) == (other))
#endif
#define __cldbg_constant_address(pointer) (ulong)(size_t)(pointer)

/* Roots may overlap, so of those that hold ORIGIN, one that holds ADDRESS too is the best. */
__cldbg_called uint __cldbg_root_at(__cldbg_memory_t memory, ulong origin, ulong address,
                                    uint space) {
  uint found = 0, best = 0;
  for (uint root = 1; root < __cldbg_root_count; ++root) {
    if (memory->lives[root] % 2 == 0 || !__cldbg_may_reach(space, memory->roots[root].space))
      continue;
    const ulong start = memory->addresses[root], size = memory->roots[root].end;
    const uint score = 2 * (origin - start < size) + (address - start < size);
    if (score > 0 && score >= best)
      found = root, best = score;
  }
  return found;
}

__cldbg_inlined void __cldbg_regain(__cldbg_me_t me, __cldbg_memory_t memory,
                                    __private __cldbg_object* object, __private long* at,
                                    ulong address, uint space) {
  if (object->space != __cldbg_lost)
    return;
  /* A pointer that is moved back may have led just past the end of its root. */
  const uint marked = object->root;
  const uint root = marked ? __cldbg_number_of(marked)
                           : __cldbg_root_at(memory, address - *at - (*at < 0), address, space);
  if (root) {
    *object = memory->roots[root];
    object->root = marked ? marked : object->root;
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

#endif

/* A value's unwritten lanes are the bits of a mask. That of a scalar has all its bits alike, so
   that it also serves for a vector that is made of the scalar. */
#define __cldbg_lane(mask, lane) (0u - ((mask) >> (lane)&1))
#define __cldbg_any(mask) ((mask) ? ~0u : 0u)

__cldbg_called uint __cldbg_read_marks(const __private uchar* marks, uint lanes, uint lane_size) {
  uint mask = 0;
  for (uint at = 0; at < lanes * lane_size; ++at)
    mask |= (marks[at] & 1u) << at / lane_size;
  return lanes == 1 ? 0u - mask : mask;
}

__cldbg_called void __cldbg_write_marks(__private uchar* marks, uint lanes, uint lane_size,
                                        uint mask) {
  for (uint at = 0; at < lanes * lane_size; ++at)
    marks[at] = mask >> at / lane_size & 1;
}

/* A mark needs only its lowest bit, and each pointer has at least four. The other seven bits of
   each hold a part of the root. */
__cldbg_called void __cldbg_mark_root(__private uchar* marks, uint root) {
  for (uint at = 0; at < 4; ++at)
    marks[at] |= (root >> (7 * at)) << 1;
}

__cldbg_called uint __cldbg_marked_root(const __private uchar* marks) {
  uint root = 0;
  for (uint at = 0; at < 4; ++at)
    root |= (uint)(marks[at] >> 1) << (7 * at);
  return __cldbg_number_of(root) < __cldbg_root_count ? root : 0;
}

__cldbg_called void __cldbg_copy_bytes(__private uchar* to, const __private uchar* from,
                                       ulong size) {
  for (ulong at = 0; at < size; ++at)
    to[at] = from[at];
}

/* DATA has a '1' for each byte of a struct that is no padding. */
__cldbg_called uint __cldbg_lacks_data(const __private uchar* marks, __constant char* data) {
  uint lacks = 0;
  for (ulong at = 0; data[at]; ++at)
    lacks |= marks[at] & 1 && data[at] == '1';
  return lacks;
}

#define __cldbg_marks(at) (__cldbg_memory->marks + (at))
