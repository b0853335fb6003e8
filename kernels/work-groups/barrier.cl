/* After a barrier, a debugger sees what every work-item of the group wrote before it. */
#include "../include/keep.h"

HELPER int neighbour(__local int* shared, int own) {
  KEEP(shared); KEEP(own);
  return shared[(own + 1) % 4]; // cldbg: break
  // cldbg: print own => 0
  // cldbg: print shared[0] => 100
  // cldbg: print shared[3] => 103
  // cldbg: backtrace => neighbour, testkernel
}

HELPER int visit(int own, int group) {
  KEEP(own); KEEP(group);
  // cldbg: break
  // cldbg: print own => 0
  // cldbg: break
  // cldbg: print own => 1
  // cldbg: break
  // cldbg: print own => 2
  // cldbg: break
  // cldbg: print own => 3
  // cldbg: break
  // cldbg: print own => 0
  // cldbg: print group => 1
  return 100 + 4 * group + own;
}

// cldbg: launch --global 8 --local 4 --arg shared=local:4 --arg data=zeros:8 --expect data=101,102,103,100,105,106,107,104
__kernel void testkernel(__local int* shared, __global int* data) {
  shared[get_local_id(0)] = visit(get_local_id(0), get_group_id(0));
  barrier(CLK_LOCAL_MEM_FENCE);
  data[get_global_id(0)] = neighbour(shared, get_local_id(0));
}
