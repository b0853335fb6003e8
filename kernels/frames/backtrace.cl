/* Each frame has its own variables, though their names are the same. */
#include "../include/keep.h"

HELPER int third(int depth) {
  KEEP(depth);
  volatile int mark = 300;
  return depth + mark; // cldbg: break
  // cldbg: backtrace => third, second, first, testkernel
  // cldbg: print depth => 3
  // cldbg: print mark => 300
  // cldbg: gdb up => second
  // cldbg: print depth => 2
  // cldbg: print mark => 200
  // cldbg: gdb frame function first => first
  // cldbg: print depth => 1
  // cldbg: print mark => 100
  // cldbg: gdb down 2 => third
  // cldbg: print mark => 300
  // cldbg: gdb print second::mark => = 200
}

HELPER int second(int depth) {
  KEEP(depth);
  volatile int mark = 200;
  return third(depth + 1) + mark;
}

HELPER int first(int depth) {
  KEEP(depth);
  volatile int mark = 100;
  volatile int sum = second(depth + 1) + mark;
  return sum; // cldbg: break
  // cldbg: backtrace => first, testkernel
  // cldbg: print sum => 603
}

// cldbg: launch --arg data=zeros:16 --expect data=fill:16:603
__kernel void testkernel(__global int* data) {
  data[get_global_id(0)] = first(1);
}
