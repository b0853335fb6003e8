/* Follows recorder.cl in a program that has the checks too, and logs what they find. The host defines
   __cldbg_is_endless(start, site) for a loop that an earlier run has had to cut off. */

/* The recording needs only that loop's first turns. */
#define __cldbg_goes_on(me, start, site) \
  (__cldbg_is_endless(start, site) ? me->state->is_cut = 1 : 0, __cldbg_goes_on(me, start, site))

#ifndef __cldbg_unlogged

/* The log ends where what the work-item does is no longer what the kernel says. */
__cldbg_function void __cldbg_guarded_mark(__cldbg_log_t to, uint point, int is_stopped) {
  if (!to)
    return;
  if (is_stopped && !to->found_at[0])
    to->found_at[0] = to->needed;
  to->is_stopped |= is_stopped;
  to->is_faulty = 0;
  __cldbg_log_entry(to, point, 0, 1);
}
#undef __cldbg_mark
#define __cldbg_mark(log, point) __cldbg_guarded_mark(log, point, !__cldbg_me->findings)

__cldbg_function void __cldbg_log_fault(__cldbg_log_t to, uint point) {
  if (!to)
    return;
  __cldbg_log_entry(to, point, 0, 1);
  to->is_faulty = 1;
  if (__cldbg_seeks_fault && !to->found_at[0])
    to->found_at[0] = to->needed;
}
#define __cldbg_report(state, site, other_site, who, fault, object, first, second) \
  __cldbg_log_fault(__cldbg_log, __cldbg_first_fault_point + (site))

#endif
