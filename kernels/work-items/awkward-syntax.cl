// Places where a marker cannot simply go before a statement, in a file and in its header.
// cldbg: launch --global 4 --local 2 --arg out=zeros:4 --expect out=13,16,26,42

#include "awkward-syntax.h"

#define TWO_STATEMENTS(a, b) a += 1; b += 2
#define EACH(i, n) for (int i = 0; i < (n); ++i)

__kernel void awkward(__global int* out) {
  typedef struct { char tag; long big; } pair;
  int id = get_global_id(0), total = 0;
  pair local_type = {'a', id};
#pragma unroll
  for (int i = 0; i < 2; ++i)
    total += id;
  if (id > 2) TWO_STATEMENTS(total, total);
  EACH(k, 2) total += k;
  if (id > 0)
    if (id > 1) total += 5;
    else total += 1;
  switch (id) {
  case 3:
    total += 10; // cldbg: break work-item 3
    // cldbg: print total => 15
    // cldbg: print local_type => {tag = 97, big = 3}
    // cldbg: next => default
  default:
    total += 10; // cldbg: label default
  }
  do barrier(CLK_LOCAL_MEM_FENCE); while (0);
  const int parts[2] = {total, id > 1 ? id * 3 - 2 : 0};
  out[id] = sum_of(parts); // cldbg: break work-item 3
  // cldbg: gdb step => sum_of (two=
  // cldbg: print two[0] + two[1] => 42
  // cldbg: type two => const int *
}
