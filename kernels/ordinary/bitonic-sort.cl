// Each group sorts its keys in __local memory.

void order(__local uint *low, __local uint *high, bool ascending)
{
  uint a = *low;
  uint b = *high;
  if ((a > b) == ascending) {
    *low = b;
    *high = a;
  }
}

// cldbg: launch --global 16 --local 8 --arg keys=random:16:3:0:999 --arg sorted=local:8
__kernel void bitonic_sort(__global uint *keys, __local uint *sorted)
{
  uint lid = get_local_id(0);
  uint n = get_local_size(0);

  sorted[lid] = keys[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint size = 2; size <= n; size <<= 1) {
    for (uint gap = size >> 1; gap > 0; gap >>= 1) {
      uint partner = lid ^ gap;
      if (partner > lid)
        order(&sorted[lid], &sorted[partner], (lid & size) == 0);
      barrier(CLK_LOCAL_MEM_FENCE);
    }
  }
  keys[get_global_id(0)] = sorted[lid];
}
