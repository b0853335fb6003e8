/* For cldbg.breakpoints/kinds.exp and cldbg.mi/. */
#include "../include/keep.h"

typedef struct {
  int id;
  float2 where;
} Item;

HELPER int measure(int id) {
  Item item = {id, (float2)(id, 0.5f)}; /* first of measure */
  KEEP(id); KEEP(item);
  volatile int result = ((volatile Item*)&item)->where.y * 2; /* middle of measure */
  return result;                          /* last of measure */
}

__kernel void testkernel(__global int* data) {
  volatile int own = get_global_id(0); /* first of testkernel */
  data[own] = measure(own);            /* the call */
}
