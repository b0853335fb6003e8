/* Three kernels of one program, run in turn on one buffer. */
#include "../include/keep.h"

HELPER int apply(int value, int amount) {
  KEEP(value); KEEP(amount);
  // cldbg: break
  // cldbg: backtrace => apply, fill
  // cldbg: print amount => 5
  // cldbg: break
  // cldbg: backtrace => apply, raise_all
  // cldbg: print value => 5
  // cldbg: break
  // cldbg: backtrace => apply, last
  // cldbg: print value => 25
  return value + amount;
}

// cldbg: launch --kernel fill --global 1 --arg data=zeros:1
__kernel void fill(__global int* data) {
  data[0] = apply(0, 5);
}

// cldbg: launch --kernel raise_all --global 1 --arg data=same:data
__kernel void raise_all(__global int* data) {
  data[0] = apply(data[0], 20);
}

// cldbg: launch --kernel last --global 1 --arg data=same:data --expect data=125
__kernel void last(__global int* data) {
  data[0] = apply(data[0], 100);
}
