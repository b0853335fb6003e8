/* For cldbg.breakpoints/includes.exp. */
#include "included.h"

__kernel void testkernel(__global int* data) {
  volatile int two = 2;
  volatile int one = from_header(two); /* the call */
  data[get_global_id(0)] = one;
}
