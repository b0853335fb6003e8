// Groups of four, with barriers in a helper and in a loop. Work-item 4 is the first of its group,
// whose code PoCL copies, and 6 is in the middle.
// cldbg: launch --global 8 --local 4 --arg out=zeros:8 --expect out=2,3,0,1,6,7,4,5

int from_right(__local int* tile, int value) {
  const int me = get_local_id(0); // cldbg: label helper
  tile[me] = value;               // cldbg: label write
  barrier(CLK_LOCAL_MEM_FENCE);   // cldbg: label wait
  int other = tile[(me + 1) % 4]; // cldbg: label read
  barrier(CLK_LOCAL_MEM_FENCE);
  return other;
}

__kernel void rotate_twice(__global int* out) {
  __local int tile[4];
  int value = get_global_id(0);
  const float4 unused_later = (float4)(value, 1, 2, 3);
  for (int turn = 0; turn < 2; ++turn) {
    value = from_right(tile, value); // cldbg: break work-item 6
    // cldbg: print value => 6
    // cldbg: print turn => 0
    // cldbg: type value => int
    // cldbg: step => helper
    // cldbg: next => write
    // cldbg: next => wait
    // cldbg: next => read
    // cldbg: backtrace => from_right, rotate_twice
    // cldbg: print $global_id(0) => 6
    // cldbg: print me => 2
    // cldbg: print tile[(me + 1) % 4] => 7
    // cldbg: gdb finish => value = from_right(tile, value)
    // cldbg: next => turned
    // cldbg: print value => 7
    // cldbg: print unused_later => {6, 1, 2, 3}
    barrier(CLK_LOCAL_MEM_FENCE); // cldbg: label turned
    tile[get_local_id(0)] = value; // cldbg: break work-item 4
    // cldbg: print $global_id(0) => 4
    // cldbg: print value * 10 + turn => 50
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  out[get_global_id(0)] = value; // cldbg: break work-item 4
  // cldbg: print value => 6
  // cldbg: print tile => {6, 7, 4, 5}
  // cldbg: print unused_later.x => 4
  // cldbg: gdb work-item group value => 7 line 39 5
}
