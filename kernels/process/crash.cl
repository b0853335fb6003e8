/* For cldbg.process/crash.exp. */
#include "../include/keep.h"

HELPER void store(__global volatile int* target, int id) {
  KEEP(target); KEEP(id);
  *target = 1; /* the fault */
}

__kernel void testkernel(__global int* data) {
  size_t id = get_global_id(0);
  store(id == 5 ? 0 : data + id, id);
}
