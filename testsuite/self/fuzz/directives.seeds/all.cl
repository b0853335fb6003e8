// cldbg: require cl_khr_fp64
// cldbg: launch --global 16 --arg data=zeros:16 --expect data=fill:16:10
__kernel void testkernel(__global int *data)
{
  /* A comment. */
  // cldbg: label first
  int4 v = (int4)(1, 2, 3, 4); // cldbg: break work-item 1,2
  // cldbg: next => sum
  // cldbg: print v.wzyx => \
  //   {4, 3, 2, 1}
  // cldbg: type v => int4
  // cldbg: gdb echo "a=>b" => a=>b
  // cldbg: backtrace => helper, testkernel
  data[0] = v.x + v.y; // cldbg: label sum
  // cldbg: step => first
  // cldbg: finish => first
}
