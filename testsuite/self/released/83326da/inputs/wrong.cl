__kernel void testkernel(__global int* data)
{
  volatile int four = 4;
  data[get_global_id(0)] = four; // cldbg: break
  // cldbg: print four => 5
}
