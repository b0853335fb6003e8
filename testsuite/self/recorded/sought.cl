// cldbg: launch --global 16 --local 4 --arg in=range:16 --arg out=zeros:16 --arg sums=zeros:4
#define LIMIT 40
float root(float x) {
  return sqrt(9 - x);
}

__kernel void sought(__global const float* in, __global float* out, __global int2* sums) {
  __local int parts[4];
  int id = get_global_id(0), me = get_local_id(0), total;
  float least = INFINITY;
  float value = root(in[id]);
  value += 1 / (in[id] - 6);
  out[15 - id] = value < least ? value : 0;
  parts[me] = id;
  if (me == 0)
    sums[id / 4] = -1;
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  total = 1;
  for (int at = 0; at < 4; ++at)
    total += parts[at];
  if (me == 3)
    sums[id / 4].y = total;
}
