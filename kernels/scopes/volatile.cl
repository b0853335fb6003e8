/* Variables of the kernel function itself. */

// cldbg: launch --arg data=zeros:16 --expect data=range:16:10
__kernel void testkernel(__global int* data) {
  volatile int id = get_global_id(0);
  volatile int4 lanes = (int4)(1, 2, 3, 4);
  volatile int sum = id + lanes.x + lanes.y + lanes.z + lanes.w;
  data[id] = sum; // cldbg: break
  // cldbg: print id => 0
  // cldbg: print lanes.wzyx => {4, 3, 2, 1}
  // cldbg: type lanes => volatile int4
  // cldbg: print sum => 10
  // cldbg: gdb show language => currently opencl
}
