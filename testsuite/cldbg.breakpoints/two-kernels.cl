/* For pending.exp. PoCL loads an object for each kernel, when it is launched. */
#include "../../kernels/include/keep.h"

HELPER int visit(volatile int id) {
  volatile int2 pair = (int2)(id, -id); /* first of visit */
  volatile int sum = pair.x + pair.y;   /* second of visit */
  sum += 1;                             /* third of visit */
  sum *= 1;                             /* fourth of visit */
  return sum;                           /* last of visit */
}

// cldbg: launch --kernel early --global 8 --local 1 --arg data=zeros:8
__kernel void early(__global int* data) {
  data[get_global_id(0)] = visit(get_global_id(0));
}

// cldbg: launch --kernel late --global 8 --local 1 --arg data=same:data --expect data=fill:8:2
__kernel void late(__global int* data) {
  volatile int own = get_global_id(0);
  data[own] += visit(own + 100); /* call in late */
}
