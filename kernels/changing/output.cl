/* What the debugger writes, the kernel reads: without it, this kernel would give 1, 0, 2, 3, 0. */
#include "../include/keep.h"

HELPER void copy_out(__global volatile int* data, __local volatile int* shared) {
  volatile int scalar = 1;
  volatile int4 lanes = 0;
  volatile int array[2] = {2, 2};
  KEEP(array); KEEP(data); KEEP(shared);
  *shared = 3;
  data[0] = scalar; // cldbg: break
  // cldbg: print scalar = 11 => 11
  // cldbg: print lanes.z = 12 => 12
  // cldbg: print array[1] += 11 => 13
  // cldbg: print *shared = 14 => 14
  // cldbg: print data[4] = 15 => 15
  data[1] = lanes.z;
  data[2] = array[1];
  data[3] = *shared;
}

// cldbg: launch --global 1 --arg data=zeros:5 --arg shared=local:1 --expect data=11,12,13,14,15
__kernel void testkernel(__global int* data, __local int* shared) {
  copy_out(data, shared);
}
