// A 3-D range from an offset, with an early return, a struct, and a name that hides another.
// cldbg: launch --global 2,2,4 --local 2,1,2 --offset 1,2,3 --arg out=zeros:16 --expect out=0,223,0,233,0,224,0,234,0,225,0,235,0,226,0,236

typedef struct {
  int x, y, z;
} point;

__kernel void digits(__global int* out) {
  const point at = {get_global_id(0), get_global_id(1), get_global_id(2)};
  int index = ((at.z - 3) * 2 + at.y - 2) * 2 + at.x - 1;
  if (at.x == 1)
    return;
  __global int* mine = out + index;
  {
    int index = at.x * 100 + at.y * 10 + at.z;
    *mine = index; // cldbg: break work-item 2,3,6
    // cldbg: gdb work-item => 2,3,6 (local 1,0,1 in group 0,1,1)
    // cldbg: print at => {x = 2, y = 3, z = 6}
    // cldbg: print index => 236
    // cldbg: print mine - out => 15
    // cldbg: next => end
    // cldbg: print index => 15
    // cldbg: print out[index] => 236
  }
} // cldbg: label end
