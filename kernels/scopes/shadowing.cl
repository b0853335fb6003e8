/* The innermost declaration of a name wins, and only inside its block. */
#include "../include/keep.h"

HELPER int nest(int level) {
  KEEP(level);
  volatile int total = level; // cldbg: break
  // cldbg: print level => 1
  {
    float level = 2.5f;
    KEEP(level);
    total += level; // cldbg: break
    // cldbg: print level => 2.5
    // cldbg: type level => float
    for (short2 level = (short2)(3, 4); level.x < 4; ++level) {
      KEEP(level);
      total += level.y; // cldbg: break
      // cldbg: print level => {3, 4}
      // cldbg: type level => short2
      // cldbg: print total => 3
    }
    total += level; // cldbg: break
    // cldbg: print level => 2.5
  }
  return total + level; // cldbg: break
  // cldbg: print level => 1
  // cldbg: type level => int
}

// cldbg: launch --arg data=zeros:16 --expect data=fill:16:10
__kernel void testkernel(__global int* data) {
  data[get_global_id(0)] = nest(1);
}
