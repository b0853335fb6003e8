/* A private variable that lives across a barrier has one value in each work-item. */

// cldbg: launch --global 4 --local 4 --arg data=zeros:4 --expect data=10,11,12,13
__kernel void testkernel(__global int* data) {
  volatile int own = 10 + get_local_id(0);
  barrier(CLK_GLOBAL_MEM_FENCE);
  data[get_global_id(0)] = own; // cldbg: break
  // cldbg: print own => 10
}
