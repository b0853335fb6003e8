int twice(int number)
{
  return 2 * number; /* in twice */
}

__kernel void testkernel(__global int* data)
{
  volatile int4 v = (int4)(1, 2, 3, 4);
  volatile int doubled = twice(v.y); /* first */
  data[get_global_id(0)] = doubled == 4; /* last */
}
