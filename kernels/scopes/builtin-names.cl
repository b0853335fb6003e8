/* A variable may bear the name of a built-in function. */
#include "../include/keep.h"

HELPER int measure(void) {
  volatile int length = 3;
  volatile int step = 4;
  return length + step; // cldbg: break
  // cldbg: print length => 3
  // cldbg: print step => 4
}

// cldbg: launch --arg data=zeros:16 --expect data=fill:16:7
__kernel void testkernel(__global int* data) {
  data[get_global_id(0)] = measure();
}
