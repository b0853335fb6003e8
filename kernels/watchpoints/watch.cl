/* Watchpoints on private, global and local data. */
#include "../include/keep.h"

HELPER int change(__global volatile int* data, __local volatile int* shared) {
  KEEP(data); KEEP(shared);
  volatile int own = 1;
  volatile int2 pair = (int2)(1, 2);
  *shared = 30;
  own = 2; // cldbg: break
  // cldbg: gdb watch own => 2: own
  // cldbg: gdb watch -location data[1] => 3: -location data[1]
  // cldbg: gdb watch -location *shared => 4: -location *shared
  // cldbg: gdb continue => Old value = 1 New value = 2
  // cldbg: gdb continue => Old value = 0 New value = 20
  // cldbg: gdb continue => Old value = 30 New value = 31
  // cldbg: gdb delete =>
  // cldbg: gdb watch pair => 5: pair
  // cldbg: gdb continue => Old value = {1, 2} New value = {1, 7}
  // cldbg: gdb delete =>
  // cldbg: gdb watch own if own == 5 => 6: own
  // cldbg: gdb continue => Old value = 4 New value = 5
  // cldbg: print pair.y => 7
  data[1] = 20;
  *shared = 31;
  pair.y = 7;
  while (own < 8)
    ++own;
  return own;
}

// cldbg: launch --global 1 --arg data=zeros:2 --arg shared=local:1 --expect data=8,20
__kernel void testkernel(__global int* data, __local int* shared) {
  data[0] = change(data, shared);
}
