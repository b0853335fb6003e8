/* For cldbg.stepping/until.exp. */
#include "../include/keep.h"

HELPER int triangle(int count) {
  volatile int total = 0;
  for (volatile int i = 1; i <= count; ++i) /* first loop */
    total += i;                             /* first body */
  volatile int twice = total;               /* between the loops */
  for (volatile int j = 1; j <= count; ++j)
    twice += j;
  volatile int result = twice - 109; /* after the loops */
  result *= result;
  return result; /* return */
}

__kernel void testkernel(__global int* data) {
  data[get_global_id(0)] = triangle(10);
}
