// Each work-group sums its part of the input, by halving it in __local memory.

// cldbg: launch --global 256 --local 64 --arg input=range:256 --arg scratch=local:64 \
//   --arg sums=zeros:4 --expect sums=2016,6112,10208,14304
__kernel void reduction(__global const int *input, __local int *scratch, __global int *sums)
{
  size_t id = get_local_id(0);
  scratch[id] = input[get_global_id(0)];
  for (size_t stride = get_local_size(0) / 2; stride > 0; stride /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id < stride)
      scratch[id] += scratch[id + stride];
  }
  if (id == 0)
    sums[get_group_id(0)] = scratch[0];
}
