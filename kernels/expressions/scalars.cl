// Conversions at the edges of the scalar types.
// cldbg: launch --global 1 --arg out=zeros:6 --expect out=9223372036854775808,2,1,2,1,1
__kernel void testkernel(__global ulong *out)
{
  volatile float large = 0x1p62f;
  volatile float larger = 0x1p63f;
  volatile bool yes = true;
  volatile int one = 1;
  volatile int minus_one = -1;
  volatile uint all_ones = 4294967295u;
  out[0] = (ulong)larger;
  out[1] = yes + yes;
  out[2] = yes <= one;
  out[3] = one << yes;
  out[4] = minus_one == all_ones;
  out[5] = sizeof(yes & yes) == sizeof(int); // cldbg: break
  // cldbg: print (ulong)large => 4611686018427387904
  // cldbg: print (ulong)larger => 9223372036854775808
  // cldbg: print yes + one => 2
  // cldbg: print yes + yes => 2
  // cldbg: print yes <= one => 1
  // cldbg: print one << yes => 2
  // cldbg: print sizeof(yes & yes) => 4
  // cldbg: print minus_one == all_ones => 1
  // cldbg: print minus_one > 1u => 1
}
