// Adds two vectors of 32 Mi ints. To choose a device and time it:
//   cldbg run vector_add.cl --device-type gpu --repeat 10

// cldbg: launch --global 32Mi --arg a=range:32Mi --arg b=range:32Mi:7:2 --arg sum=zeros:32Mi \
//   --expect sum=range:32Mi:7:3
__kernel void vector_add(__global const int *a, __global const int *b, __global int *sum)
{
  size_t i = get_global_id(0);
  sum[i] = a[i] + b[i];
}
