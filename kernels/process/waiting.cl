/* For cldbg.process/attach.exp: it runs until a debugger releases it. */
#include "../include/keep.h"

HELPER int await_release(void) {
  volatile int witness = 1234;
  volatile int released = 0;
  volatile uint turns = 0;
  while (!released)
    ++turns; /* waiting */
  return released;
}

__kernel void testkernel(__global int* data) {
  data[get_global_id(0)] = get_global_id(0) == 0 ? await_release() : 1;
}
