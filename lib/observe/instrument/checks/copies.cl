/* The events of asynchronous copies.

   An event is opaque, so the program's events become numbers, which go wherever it puts them. Each
   copy is in truth waited for at once, and counts as under way until a wait names its number. */

#ifdef __cldbg_has_copies
typedef event_t __cldbg_true_event;
#define event_t ulong
#define __cldbg_unwritten_event (~0ul)
#define __cldbg_unwrite_events(variable) \
  __cldbg_set_bytes((__private uchar*)&variable, sizeof variable, 0xff)

__cldbg_inlined bool __cldbg_is_open(__cldbg_events events, ulong event) {
  return event >= events.first_open && event < events.next &&
         !(events.waited >> (event - events.first_open) & 1);
}

/* A copy that is GIVEN an open event shares it. */
__cldbg_inlined ulong __cldbg_open_event(__cldbg_me_t me, __cldbg_memory_t memory, ulong given,
                                         uint site) {
  if (__cldbg_is_open(me->events, given))
    return given;
  if (me->events.next - me->events.first_open == 64) {
    __cldbg_note_gap(me->state, __cldbg_gap_events);
    return me->events.first_open;
  }
  if ((ulong)me->events.next >> (__cldbg_group_shift - __cldbg_clock_shift))
    __cldbg_note_gap(me->state, __cldbg_gap_clock);
  memory->copy_sites[me->events.next % 64] = site;
  me->open_copy = memory->copy_sites[me->events.first_open % 64];
  return me->events.next++;
}

__cldbg_called ulong __cldbg_digest_of_events(int count, const __private ulong* list) {
  ulong digest = count;
  for (int at = 0; at < count; ++at)
    digest = digest * 1000003 + list[at];
  return digest;
}

__cldbg_inlined void __cldbg_wait(__cldbg_me_t me, __cldbg_memory_t memory, int count,
                                  const __private ulong* list, uint unwritten_site,
                                  uint unknown_site) {
  for (int at = 0; at < count; ++at)
    if (list[at] == 0 || list[at] >= me->events.next)
      __cldbg_report(me->findings, list[at] == __cldbg_unwritten_event ? unwritten_site : unknown_site,
                     0, me->who, __cldbg_fault_plain, 0, 0, 0);
    else if (__cldbg_is_open(me->events, list[at]))
      me->events.waited |= 1ul << (list[at] - me->events.first_open);
  for (; me->events.waited & 1; me->events.waited >>= 1)
    ++me->events.first_open;
  me->open_copy = me->events.first_open < me->events.next
                      ? memory->copy_sites[me->events.first_open % 64]
                      : 0;
}
#else
#define __cldbg_unwrite_events(variable) (void)0
#endif
