/* An inlined function still has a frame. */
#include "../include/keep.h"

__attribute__((always_inline)) static int inlined(int x) {
  volatile int sum = x + 1;
  sum += 2; // cldbg: break
  // cldbg: backtrace => inlined, caller, testkernel
  // cldbg: print sum => 6
  return sum;
}

HELPER int caller(void) {
  volatile int start = 5;
  return inlined(start);
}

// cldbg: launch --arg data=zeros:16 --expect data=fill:16:8
__kernel void testkernel(__global int* data) {
  data[get_global_id(0)] = caller();
}
