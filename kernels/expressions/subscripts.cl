// A subscript is a sum and a dereference, in either order, and yields an object.
// cldbg: launch --global 1 --arg data=10,20,30,40 --expect data=20,20,30,2
__kernel void testkernel(__global int *volatile data)
{
  data[0] = 1[data];
  data[3] = &(&data[1])[1] - data; // cldbg: break
  // cldbg: print data[1] => 20
  // cldbg: print 1[data] => 20
  // cldbg: print &(&data[1])[1] - data => 2
  // cldbg: print 0 || &(&data[1])[1] => 1
}
