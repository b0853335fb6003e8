/* "next" follows the source through branches and loops, and over calls. */
#include "../include/keep.h"

HELPER int doubled(int x) {
  return 2 * x;
}

HELPER int walk(int limit) {
  volatile int total = 1; // cldbg: break
  // cldbg: next => call
  // cldbg: print total => 1
  // cldbg: next => test
  // cldbg: print total => 2
  // cldbg: next => otherwise
  // cldbg: next => loop
  // cldbg: print total => 7
  // cldbg: next => body
  // cldbg: next => loop
  // cldbg: next => body
  // cldbg: next => loop
  // cldbg: next => done
  // cldbg: print total => 27
  total = doubled(total); // cldbg: label call
  if (total > limit)      // cldbg: label test
    total = -1;
  else
    total += 5;                          // cldbg: label otherwise
  for (volatile int i = 0; i < 2; ++i)   // cldbg: label loop
    total += 10;                         // cldbg: label body
  return total;                          // cldbg: label done
}

// cldbg: launch --arg data=zeros:16 --expect data=fill:16:27
__kernel void testkernel(__global int* data) {
  data[get_global_id(0)] = walk(100);
}
