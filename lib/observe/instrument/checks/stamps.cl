/* Races, and the unwritten values of shared memory.

   Each element of shared memory has a cell, which remembers a few accesses as stamps. From the
   highest bits down, a stamp has the work-item's group, its clock, its number in the group, a tag
   and two flags. The clock counts the barriers that fence this kind of memory, and in its lower
   bits the sub-group's barriers since the last of those. Only one group sees a cell of __local
   memory, so there the clock also has the group's bits.

   A cell of __local memory starts as zeros, and so as unwritten. One of __global memory counts as
   written, unless the host gives it a write that has nothing but the flag __cldbg_unwritten.

   An access first leaves its own stamp and then reads the others, so of two that happen at once,
   at least one sees the other. */

#ifdef __cldbg_has_cells
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable

/* Without these, two stamps of a group are unordered exactly if they have the same clock. */
#if !defined(__cldbg_has_copies) && !defined(__cldbg_knows_sub_groups)
#define __cldbg_has_plain_clocks
#endif

typedef struct {
  /* The last write. Its tag is a digest of the value, or the site of an atomic one. */
  ulong write;
  /* The last plain write, with its site; or an atomic one that is unordered with the above. */
  ulong other_write;
  /* A read, and the read that is farthest apart from it. A write that races with any read
     races with one of these. Their tags are their sites. */
  ulong read, other_read;
} __cldbg_cell;

/* The flags of a stamp, and above them those that only describe an access. A write has the second
   if its value was unwritten, and other_read has it if another work-item's read goes with it.
   "read" has it if it is in truth a write, of the same value as the last one. */
enum { __cldbg_atomic = 1, __cldbg_unwritten = 2, __cldbg_second_reader = 2, __cldbg_twin = 2 };
enum { __cldbg_in_local = 4, __cldbg_by_group = 8, __cldbg_updates = 16 };

typedef struct {
  ulong stamp;
  uint how, site, sub_group_size;
#ifdef __cldbg_has_copies
  uint event; /* A copy's. */
  __cldbg_events events;
#endif
} __cldbg_access;

#define __cldbg_tag(stamp) ((uint)((stamp) >> __cldbg_tag_shift) & 0xffff)
#define __cldbg_item(stamp) ((stamp) >> __cldbg_item_shift & __cldbg_last_item)
#define __cldbg_group_mask(how) ((how)&__cldbg_in_local ? 0 : ~0ul << __cldbg_group_shift)

/* 0 if the two are ordered; else 1 within a sub-group, 2 within a group, and 3 between groups.
   An asynchronous copy has the last number in its group, and its event in the place of a clock. */
__cldbg_inlined uint __cldbg_apart(ulong one, ulong other, __cldbg_access access) {
  const ulong differences = one ^ other;
  if (one <= __cldbg_unwritten)
    return 0;
  if (differences & __cldbg_group_mask(access.how))
    return 3;
#ifdef __cldbg_has_copies
  if (__cldbg_item(one) == __cldbg_last_item)
    return 2 * __cldbg_is_open(access.events,
                               (one & ~__cldbg_group_mask(access.how)) >> __cldbg_clock_shift);
#endif
  if (!__cldbg_item(differences))
    return 0;
  if (differences >> (__cldbg_clock_shift + __cldbg_sub_clock_bits))
    return 0;
#ifdef __cldbg_knows_sub_groups
  if ((uint)__cldbg_item(one) / access.sub_group_size ==
      (uint)__cldbg_item(other) / access.sub_group_size)
    return differences >> __cldbg_clock_shift ? 0 : 1;
#endif
  return 2;
}

/* The greatest distance at which an atomic does not race with this access. */
#define __cldbg_scope_of(stamp) ((stamp)&__cldbg_atomic ? __cldbg_scope_at(__cldbg_tag(stamp)) : 0)

/* Two atomics are no race, unless one has a scope that the other lies outside. */
__cldbg_inlined bool __cldbg_conflicts(ulong earlier, __cldbg_access access) {
  const uint distance = __cldbg_apart(earlier, access.stamp, access);
  return access.how & __cldbg_atomic
             ? distance > __cldbg_scope_of(earlier) || distance > __cldbg_scope_at(access.site)
             : distance > 0;
}

/* An access to __local memory from before the group's last barrier is ordered with all to come. */
__cldbg_inlined bool __cldbg_may_still_race(ulong earlier, __cldbg_access access) {
  return earlier > __cldbg_unwritten &&
         !(access.how & __cldbg_in_local &&
           (earlier ^ access.stamp) >> (__cldbg_clock_shift + __cldbg_sub_clock_bits));
}

/* The access as it is remembered. */
__cldbg_inlined ulong __cldbg_stamp_of(__cldbg_access access, uint tag) {
  ulong stamp = access.stamp;
#ifdef __cldbg_has_copies
  if (access.how & __cldbg_by_group)
    stamp = (stamp & __cldbg_group_mask(access.how)) | (ulong)access.event << __cldbg_clock_shift |
            __cldbg_last_item << __cldbg_item_shift;
#endif
  return stamp | tag << __cldbg_tag_shift | (access.how & __cldbg_atomic);
}

/* WORD is the cell's place in the state, also for one that is kept in __local memory. */
__cldbg_inlined void __cldbg_report_race(__cldbg_state_t state, ulong word, __cldbg_access access,
                                         ulong other) {
  ulong group = access.stamp >> __cldbg_group_shift, other_group = other >> __cldbg_group_shift;
  if (access.how & __cldbg_in_local)
    group = other_group = state->first_group + (word - state->groups_start) / state->group_words;
  const ulong who = group << __cldbg_item_bits | __cldbg_item(access.stamp);
  const ulong other_who = other_group << __cldbg_item_bits | __cldbg_item(other);
  uint fault = __cldbg_fault_race;
#ifdef __cldbg_acquires
  const ulong part = state->groups_start + (group - state->first_group) * state->group_words;
  if (__cldbg_group_at(state, part)->has_acquired)
    fault = __cldbg_fault_undecided_race;
#endif
  __cldbg_log(state, access.site, __cldbg_tag(other), who, who > other_who ? who : other_who, fault,
              0, word, other_who);
}

/* A plain write's stamp, with the site in place of the digest. The site may not be there yet. */
__cldbg_inlined ulong __cldbg_with_site(ulong write, ulong other_write, __cldbg_access access) {
  if (write & __cldbg_atomic)
    return write;
  const ulong site = other_write ? __cldbg_tag(other_write) : access.site;
  return (write & ~(0xfffful << __cldbg_tag_shift)) | site << __cldbg_tag_shift;
}

#endif
