/* For cldbg.mi/ and cldbg.dap/: something for each pane of an editor. */
#include "../include/keep.h"

typedef struct {
  int id;
  float2 where;
} Item;

HELPER int twice(volatile int number) {
  return 2 * number; /* in twice */
}

HELPER int inspect(volatile int id) {
  int4 lanes = (int4)(id, -2, 65, 255); /* first of inspect */
  float3 thirds = (float3)(0.5f, 1.5f, -2);
  uchar2 bytes = (uchar2)(200, 7);
  Item item = {id, (float2)(2.5f, 4)};
  short2 pairs[2] = {(short2)(1, 2), (short2)(3, 4)};
  int4* pointer = &lanes;
  KEEP(lanes); KEEP(thirds); KEEP(bytes); KEEP(item); KEEP(pairs); KEEP(pointer);
  volatile int total = 0;        /* all are set */
  total = twice(id);             /* the call */
  ((volatile int*)&lanes)[1] = 7; /* the change */
  total += 100;                  /* after the change */
  return total;                  /* last of inspect */
}

__kernel void testkernel(__global int* data) {
  volatile int own = get_global_id(0);
  data[own] = inspect(own) == 2 * own + 100; /* in the kernel */
}
