// Vector operators on operands of different types.
// cldbg: launch --global 1 --arg out=zeros:4 --expect out=5,7,2,8,2,4,1,1
__kernel void testkernel(__global int2 *out)
{
  volatile int2 v = (int2)(1, 2);
  volatile int2 mask = (int2)(-1, 0);
  volatile char2 narrow = (char2)(1, 2);
  out[0] = mask ? 5 : 7;
  out[1] = v << narrow;
  out[2] = convert_int2(narrow << 257);
  out[3] = v / (mask + v.y); // cldbg: break
  // cldbg: print mask ? v : 7 => {1, 7}
  // cldbg: print mask ? 5 : 7 => {5, 7}
  // cldbg: print v << v => {2, 8}
  // cldbg: print v << narrow => {2, 8}
  // cldbg: print narrow << 1 => {2, 4}
  // cldbg: print narrow << 257 => {2, 4}
  // cldbg: print v / (mask + v.y) => {1, 1}
  // cldbg: print sizeof(v / (mask + v.y)) => 8
  // cldbg: print convert_int2(narrow) => {1, 2}
  // cldbg: print as_uint2(mask) => {4294967295, 0}
}
