/* Data in each of the four address spaces, reached through a pointer. */
#include "../include/keep.h"

HELPER int add_up(__global float4* global_data, __constant short* constant_data,
                  __local int* local_data, __private long* private_data) {
  KEEP(global_data); KEEP(constant_data); KEEP(local_data); KEEP(private_data);
  return global_data[1].y + constant_data[2] + local_data[1] + *private_data; // cldbg: break
  // cldbg: print global_data[1] => {5, 6, 7, 8}
  // cldbg: print (*global_data).w => 4
  // cldbg: type *global_data => float4
  // cldbg: print constant_data[2] => -30
  // cldbg: print local_data[0] => 41
  // cldbg: print local_data[1] => 42
  // cldbg: print *private_data => 1000
  // cldbg: print sizeof(*private_data) => 8
  // cldbg: print *(__global float *)global_data => 1
}

// cldbg: launch --arg vectors=1,2,3,4,5,6,7,8 --arg shorts=-10,-20,-30 --arg scratch=local:2 --arg data=zeros:16 --expect data=fill:16:1018
__kernel void testkernel(__global float4* vectors, __constant short* shorts, __local int* scratch,
                         __global int* data) {
  long own = 1000;
  scratch[0] = 41;
  scratch[1] = 42;
  data[get_global_id(0)] = add_up(vectors, shorts, scratch, &own);
}
