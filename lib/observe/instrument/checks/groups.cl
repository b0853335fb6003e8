/* Divergent barriers, and loops that do not end.

   What a device does at a divergent barrier is undefined: a GPU may hang, and PoCL leads a whole
   group the way of one work-item. So no group is let diverge. Its work-items vote on each condition
   that decides whether they reach a barrier. If they disagree, that is a fork, and all are led the
   way that has the barrier. On reaching a barrier, they have shown the fault. */

__cldbg_inlined void __cldbg_stop(__cldbg_me_t me) {
  me->is_stopped = 1;
  me->findings = 0;
  me->fork = 0;
}

/* The way that all take. After a fork, what they do is no longer what the kernel says. SCOPE names
   the statement or function at whose end the two ways would have met again. */
__cldbg_inlined int __cldbg_decide(__cldbg_me_t me, int is_mixed, int has_stopped, int own,
                                   int to_barrier, uint site, uint scope) {
  if (has_stopped)
    __cldbg_stop(me);
  if (!is_mixed)
    return own;
  if (has_stopped)
    return 0;
  if (!me->fork) {
    __cldbg_report(me->findings, site, 0, me->who, __cldbg_fault_fork, 0, 0, 0);
    me->fork = site, me->fork_scope = scope, me->findings = 0;
  }
  me->was_led |= own != to_barrier;
  return to_barrier;
}

/* Votes use two sets of words in turn. A work-item can write a set again only after the next vote's
   barrier, which all reach after they have read it. */
__cldbg_inlined int __cldbg_vote(__cldbg_me_t me, int own, int to_barrier, uint site, uint scope) {
  const uint number = ++me->votes;
  volatile __global uint* votes = __cldbg_group_at(me->state, me->group)->votes[number & 1];
  votes[own] = number;
  votes[me->is_stopped ? 2 : 3] = number;
  barrier(CLK_GLOBAL_MEM_FENCE);
  const int has_no = votes[0] == number, has_yes = votes[1] == number;
  return __cldbg_decide(me, has_no && has_yes, votes[2] == number, own, to_barrier, site, scope);
}

/* The first work-item's value. Those with another one are led. */
__cldbg_inlined ulong __cldbg_agree(__cldbg_me_t me, ulong own, uint site, uint scope) {
  volatile __global __cldbg_group* group = __cldbg_group_at(me->state, me->group);
  if (!(me->who & __cldbg_last_item))
    group->proposal = own;
  barrier(CLK_GLOBAL_MEM_FENCE);
  const ulong proposal = group->proposal;
  __cldbg_vote(me, own == proposal, 1, site, scope);
  return proposal;
}

#ifdef __cldbg_has_sub_group_votes
__cldbg_inlined int __cldbg_sub_group_vote(__cldbg_me_t me, int own, int to_barrier, uint site,
                                           uint scope) {
  const int has_no = sub_group_any(!own), has_yes = sub_group_any(own);
  return __cldbg_decide(me, has_no && has_yes, sub_group_any(me->is_stopped), own, to_barrier, site,
                        scope);
}

__cldbg_inlined ulong __cldbg_sub_group_agree(__cldbg_me_t me, ulong own, uint site, uint scope) {
  const ulong proposal = sub_group_broadcast(own, 0);
  __cldbg_sub_group_vote(me, own == proposal, 1, site, scope);
  return proposal;
}
#endif

/* Before each barrier. Those that came by themselves and those that were led are logged apart. */
__cldbg_inlined void __cldbg_meet(__cldbg_me_t me, uint site) {
  if (!me->fork)
    return;
  __cldbg_report(me->state, me->was_led ? me->fork : site, me->was_led ? site : me->fork, me->who,
                 me->was_led ? __cldbg_fault_led : __cldbg_fault_came, 0, 0, 0);
  __cldbg_stop(me);
}

__cldbg_inlined void __cldbg_leave_scope(__cldbg_me_t me, uint scope) {
  if (me->fork && me->fork_scope == scope)
    __cldbg_stop(me);
}

/* A loop is cut off when it has made too many turns, with those of the loops inside it. So an
   endless loop is cut before one that holds it. All other loops of the launch then end too. */
__cldbg_called int __cldbg_must_stop(__cldbg_state_t state, __cldbg_state_t findings, ulong who,
                                     ulong start, ulong turns, uint site) {
  if (state->is_cut || !site || turns - start <= state->most_turns)
    return state->is_cut;
  if (findings) {
    __cldbg_log(state, site, 0, who, who, __cldbg_fault_cut, 0, state->most_turns, start);
    state->is_cut = 1;
  }
  return 1;
}

__cldbg_inlined int __cldbg_goes_on(__cldbg_me_t me, ulong start, uint site) {
  if (me->is_stopped ||
      __cldbg_must_stop(me->state, me->findings, me->who, start, me->turns, site))
    __cldbg_stop(me);
  return !me->is_stopped;
}

/* START is the count of turns when the loop began, and SEEN when it last looked at the state. */
#define __cldbg_turn(start, seen, site) \
  ((uint)++__cldbg_me->turns - seen < 1024 || \
   (seen = __cldbg_me->turns, __cldbg_goes_on(__cldbg_me, start, site)))
