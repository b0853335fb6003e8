// cldbg: require images
// cldbg: launch --global 16 --arg data=zeros:16 --expect data=fill:16:1
int total(int4 v)
{
  return v.x + v.y + v.z + v.w; // cldbg: label inside
}

__kernel void testkernel(__global int* data)
{
  volatile int4 v = (int4)(1, 2, 3, 4);
  // cldbg: label call
  volatile int sum = total(v); // cldbg: break
  // cldbg: print v.wzyx => {4, 3, 2, 1}
  // cldbg: print v.x && v.y => 1
  // cldbg: type v.x + 1 => int
  // cldbg: gdb show language => opencl
  // cldbg: step => inside
  // cldbg: backtrace => total, testkernel
  // cldbg: finish => call
  // cldbg: next => last
  volatile int right = sum == 10; // cldbg: label last
  data[get_global_id(0)] = right; // cldbg: break work-item 5
  // cldbg: print $global_id(0) => 5
}
