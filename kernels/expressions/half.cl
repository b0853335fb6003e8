// Every device can store half, also one that cannot compute with it.
// cldbg: launch --global 1 --arg stored=-1,-0.0 --arg out=zeros:2 --expect out=-1,-0.0
__kernel void testkernel(__global half *volatile stored, __global float *out)
{
  out[0] = vload_half(0, stored);
  out[1] = vload_half(1, stored); // cldbg: break
  // cldbg: print stored[1] => -0
  // cldbg: print (float)stored[0] => -1
  // cldbg: print (float)stored[1] => -0
}
