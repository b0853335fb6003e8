/* A function's parameters, in registers and on the stack. */
#include "../include/keep.h"

typedef struct {
  int count;
  float weights[5];
} Sample;

HELPER int take(char tiny, ulong huge, float real, int4 lanes, float16 wide, Sample sample,
                __global int* pointer, int eighth, int ninth, int tenth) {
  KEEP(tiny); KEEP(huge); KEEP(real); KEEP(lanes); KEEP(wide);
  KEEP(sample); KEEP(pointer); KEEP(eighth); KEEP(ninth); KEEP(tenth);
  return tiny + lanes.w + tenth; // cldbg: break
  // cldbg: print tiny => -5
  // cldbg: print huge => 18446744073709551615
  // cldbg: print real => 0.1
  // cldbg: print lanes => {1, 2, 3, 4}
  // cldbg: print wide => {0.5 <repeats 16 times>}
  // cldbg: print sample => {count = 2, weights = {1, 2, 3, 4, 5}}
  // cldbg: print pointer[15] => 115
  // cldbg: print eighth => 8
  // cldbg: print ninth => 9
  // cldbg: print tenth => 10
  // cldbg: type sample => Sample
  // cldbg: gdb info args => lanes = {1, 2, 3, 4}
}

// cldbg: launch --arg data=range:16:100 --expect data=fill:16:9
__kernel void testkernel(__global int* data) {
  Sample sample = {2, {1, 2, 3, 4, 5}};
  data[get_global_id(0)] = take(-5, ULONG_MAX, 0.1f, (int4)(1, 2, 3, 4), 0.5f, sample, data, 8, 9, 10);
}
