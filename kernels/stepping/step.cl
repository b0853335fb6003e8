/* "step" enters functions, and "finish" leaves them. */
#include "../include/keep.h"

HELPER int inner(int x) {
  volatile int square = x * x; // cldbg: label inner
  return square;
}

HELPER int outer(int x) {
  volatile int result = inner(x + 1); // cldbg: label outer
  return result + 1;                  // cldbg: label outer-end
}

HELPER int start(void) {
  volatile int seed = 3;
  // cldbg: label call
  volatile int answer = outer(seed); // cldbg: break
  // cldbg: step => outer
  // cldbg: print x => 3
  // cldbg: step => inner
  // cldbg: print x => 4
  // cldbg: finish => outer
  // cldbg: next => outer-end
  // cldbg: print result => 16
  // cldbg: finish => call
  // cldbg: next => store
  // cldbg: print answer => 17
  return answer; // cldbg: label store
}

// cldbg: launch --arg data=zeros:16 --expect data=fill:16:17
__kernel void testkernel(__global int* data) {
  data[get_global_id(0)] = start();
}
