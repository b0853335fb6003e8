/* Code from a macro belongs to the line that uses it; lines left out by #if take no room. */
#include "../include/keep.h"

#define SWAP(type, left, right) \
  do {                          \
    type saved = left;          \
    left = right;               \
    right = saved;              \
  } while (0)

HELPER int swap(void) {
  volatile int low = FROM_OPTION;
  volatile int high = 9;
#if FROM_OPTION != 4
  low = -1;
#endif
  SWAP(int, low, high); // cldbg: break
  // cldbg: print low => 4
  // cldbg: next => swapped
  // cldbg: print low => 9
  // cldbg: print high => 4
  return low - high; // cldbg: label swapped
}

// cldbg: launch -D FROM_OPTION=4 --arg data=zeros:16 --expect data=fill:16:5
__kernel void testkernel(__global int* data) {
  data[get_global_id(0)] = swap();
}
