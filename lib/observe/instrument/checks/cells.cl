/* What an access does to cells. This file is included twice, as a cell can lie in either of two
   address spaces: __cldbg_space is the space, and __cldbg_own gives a function its name there. */

#ifdef __cldbg_has_cells
#define __cldbg_cell_t volatile __cldbg_space __cldbg_cell*

/* On a GPU many work-items read one element at once, and an atomic from each would take most of the
   time. So they first hold an election with plain writes to other_read. Whoever then finds
   another's vote there is done, once it has put its own stamp back with a flag. The last voter
   finds its own vote or a flagged stamp, so at least one goes on to the atomic, and the cell gets
   two readers. */
__cldbg_inlined bool __cldbg_own(loses_election)(__cldbg_cell_t cell, ulong mine) {
  cell->other_read = mine;
  const ulong found = cell->other_read;
  if (found == mine || found & __cldbg_second_reader)
    return false;
  cell->other_read = mine | __cldbg_second_reader;
  return true;
}

/* Returns what "read" held before. */
__cldbg_inlined ulong __cldbg_own(add_reader)(__cldbg_cell_t cell, __cldbg_access access) {
  const ulong mine = __cldbg_stamp_of(access, access.site);
  ulong first = cell->read;
  uint distance = __cldbg_apart(first, access.stamp, access);
  /* A plain access races with more than an atomic one does, and so is the one to keep. */
  const bool is_weaker =
      access.how & ~first & __cldbg_atomic && !((first ^ mine) >> __cldbg_clock_shift);
  if (!distance && first != mine && !is_weaker) {
#ifdef __cldbg_has_plain_clocks
    const bool is_old = access.how & __cldbg_in_local && (first ^ mine) >> __cldbg_clock_shift;
    if (is_old && __cldbg_own(loses_election)(cell, mine))
      return first;
#endif
    first = atom_cmpxchg(&cell->read, first, mine);
    distance = __cldbg_apart(first, access.stamp, access);
  }
  const ulong other = distance ? cell->other_read : 0;
  const uint is_stronger = other & ~access.how & __cldbg_atomic;
  if (distance && distance + is_stronger > __cldbg_apart(other, first, access))
    cell->other_read = mine | __cldbg_second_reader;
  return first;
}

/* This and the next return the access that races with this one, or 0. */
__cldbg_inlined ulong __cldbg_own(read_cell)(__cldbg_cell_t cell, __cldbg_access access) {
  const ulong earlier = __cldbg_own(add_reader)(cell, access);
  const ulong write = cell->write;
  if (__cldbg_conflicts(write, access))
    return __cldbg_with_site(write, cell->other_write, access);
  if (earlier & __cldbg_twin && __cldbg_conflicts(earlier, access))
    return earlier;
  const ulong other = write & __cldbg_atomic ? cell->other_write : 0;
  return __cldbg_conflicts(other, access) ? other : 0;
}

__cldbg_inlined ulong __cldbg_own(write_cell)(__cldbg_cell_t cell, __cldbg_access access,
                                              uint digest, uint flags) {
  const ulong with_site = __cldbg_stamp_of(access, access.site) | flags;
  const bool is_atomic = access.how & __cldbg_atomic;
  const ulong other = is_atomic ? cell->other_write : atom_xchg(&cell->other_write, with_site);
  const ulong last =
      atom_xchg(&cell->write, is_atomic ? with_site : __cldbg_stamp_of(access, digest) | flags);
  const bool is_same_value = !(last & __cldbg_atomic) && __cldbg_tag(last) == digest &&
                             !(access.how & (__cldbg_atomic | __cldbg_by_group));
  if (!is_same_value && __cldbg_conflicts(last, access)) {
    /* An older write from this site may have the same value, which is no longer known. */
    if (__cldbg_tag(cell->read) == access.site)
      cell->read = 0;
    return __cldbg_with_site(last, other, access);
  }
  if (last & __cldbg_atomic && __cldbg_conflicts(other, access))
    return other;
  if (is_atomic &&
      __cldbg_apart(last, access.stamp, access) > __cldbg_apart(other, access.stamp, access))
    cell->other_write = last;
  const ulong read = cell->read, other_read = cell->other_read;
  /* An atomic of a narrow scope races with later atomics too, but with fewer than a plain read. */
  const bool may_race = !(last & __cldbg_atomic) ||
                        (__cldbg_scope_of(last) < 3 && (!read || read & __cldbg_atomic));
  const bool may_take_read = may_race && !__cldbg_apart(read, last, access);
  const ulong displaced = __cldbg_with_site(last, other, access) & ~(ulong)__cldbg_twin;
  if (is_same_value) {
    /* An unordered write of the same value still races with any write of another value. */
    if (may_take_read && __cldbg_conflicts(last, access))
      cell->read = displaced | __cldbg_twin;
  } else if (__cldbg_may_still_race(last, access)) {
    /* Any other races with what a read would race with. A later read stands for it. */
    if (may_take_read && last >> __cldbg_clock_shift >= read >> __cldbg_clock_shift)
      cell->read = displaced;
    else if (read & __cldbg_twin)
      cell->read = read & ~(ulong)__cldbg_twin;
    /* A write at the same time may have looked there too early. */
    const ulong newest = cell->write;
    if (!(last & __cldbg_atomic) && __cldbg_apart(newest, access.stamp, access) &&
        __cldbg_apart(last, newest, access))
      return __cldbg_with_site(newest, cell->other_write, access);
  }
  if (!(is_same_value && read & __cldbg_twin) && __cldbg_conflicts(read, access))
    return read;
  return __cldbg_conflicts(other_read, access) ? other_read : 0;
}

__cldbg_inlined bool __cldbg_own(is_unwritten)(__cldbg_cell_t cell, __cldbg_access access) {
#ifndef __cldbg_knows_buffers
  if (!(access.how & __cldbg_in_local))
    return false;
#endif
  const ulong write = cell->write;
  return (!write && access.how & __cldbg_in_local) || write & __cldbg_unwritten;
}

/* These take SIZE bytes in lanes of 1 << LANE_SHIFT, and return the mask of those that were
   unwritten. For a struct, MARKS has a mark for each byte in place of a mask. */
__cldbg_called uint __cldbg_own(read_cells)(__cldbg_state_t state, __cldbg_cell_t cell, ulong word,
                                            uint shift, uint size, uint lane_shift,
                                            __private uchar* marks, __cldbg_access access) {
  uint mask = 0;
  for (uint at = 0; at < size; at += 1 << shift, ++cell) {
#ifdef __cldbg_checks_races
    const ulong other = state ? __cldbg_own(read_cell)(cell, access) : 0;
    if (other)
      __cldbg_report_race(state, word + 4 * (at >> shift), access, other);
#endif
    const uint is_unwritten = state && __cldbg_own(is_unwritten)(cell, access);
    mask |= is_unwritten << (at >> lane_shift);
    for (uint byte = 0; marks && byte < 1 << shift; ++byte)
      marks[at + byte] = is_unwritten;
  }
  return mask;
}

/* Writes without a VALUE count as writes of different values. */
__cldbg_called uint __cldbg_own(write_cells)(__cldbg_state_t state, __cldbg_cell_t cell, ulong word,
                                             uint shift, uint size, uint lane_shift,
                                             const __private uchar* marks, uint unwritten,
                                             const __private uchar* value, __cldbg_access access) {
  uint mask = 0;
  for (uint at = 0; state && at < size; at += 1 << shift, ++cell) {
    uint digest =
        value ? 0 : access.stamp >> __cldbg_item_shift ^ access.stamp >> __cldbg_group_shift << 10;
    for (uint byte = 0; value && byte < 1 << shift; ++byte)
      digest = digest * 263 + value[at + byte];
    uint is_unwritten = marks ? marks[at] & 1 : unwritten >> (at >> lane_shift) & 1;
    if (access.how & __cldbg_updates && __cldbg_own(is_unwritten)(cell, access))
      mask = is_unwritten = 1;
    /* To write such a value to __global memory is a finding, and needs no second one. */
    const uint flags = is_unwritten && access.how & __cldbg_in_local ? __cldbg_unwritten : 0;
    const ulong other = __cldbg_own(write_cell)(cell, access, digest & 0xffff, flags);
#ifdef __cldbg_checks_races
    if (other)
      __cldbg_report_race(state, word + 4 * (at >> shift), access, other);
#endif
  }
  return mask;
}

#endif
