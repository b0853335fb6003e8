/* Two- and three-dimensional ranges, with offsets. */
#include "../include/keep.h"

HELPER int cell_2d(int2 id, int2 size) {
  KEEP(id); KEEP(size);
  volatile int found = 0;
  if (id.x == 12 && id.y == 21)
    found = 1; // cldbg: break
  // cldbg: print id => {12, 21}
  // cldbg: print size => {4, 2}
  return found;
}

HELPER int cell_3d(int3 id, int3 local_id, int3 group) {
  KEEP(id); KEEP(local_id); KEEP(group);
  volatile int found = 0;
  if (id.x == 3 && id.y == 0 && id.z == 1)
    found = 1; // cldbg: break
  // cldbg: print id => {3, 0, 1}
  // cldbg: print local_id => {1, 0, 1}
  // cldbg: print group => {1, 0, 0}
  return found;
}

#define EACH(function) (int3)(function(0), function(1), function(2))

// cldbg: launch --kernel plane --global 4,2 --local 2,1 --offset 10,20 --arg flat=zeros:8 --expect flat=0,0,0,0,0,0,1,0
__kernel void plane(__global int* flat) {
  flat[(get_global_id(1) - 20) * 4 + get_global_id(0) - 10] =
      cell_2d((EACH(get_global_id)).xy, (EACH(get_global_size)).xy);
}

// cldbg: launch --kernel volume --global 4,1,2 --local 2,1,2 --arg deep=zeros:8 --expect deep=0,0,0,0,0,0,0,1
__kernel void volume(__global int* deep) {
  deep[get_global_id(2) * 4 + get_global_id(0)] =
      cell_3d(EACH(get_global_id), EACH(get_local_id), EACH(get_group_id));
}
