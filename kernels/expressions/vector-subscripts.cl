// Clang lets a subscript choose a component, of a swizzle too. The buffer shows what it chooses.
// cldbg: launch --global 1 --arg data=zeros:3 --expect data=20,30,10
__kernel void testkernel(__global int *data)
{
  volatile int4 v = (int4)(10, 20, 30, 40);
  data[0] = v[1];
  data[1] = v.wzyx[1];
  data[2] = v.lo[0]; // cldbg: break
  // cldbg: print v[1] => 20
  // cldbg: print v.wzyx[1] => 30
  // cldbg: print v.lo[0] => 10
}
