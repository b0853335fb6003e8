// cldbg: launch --global 8 --local 4 --arg in=range:8:10 --arg out=zeros:8
#define GAIN 3
typedef struct { int low, high; } range;

float4 spread(int x) {
  float4 lanes = (float4)(0, 1, 2, 3);
  return lanes + (float)x;
}

__kernel void rotate_group(__global const int* in, __global int* out) {
  __local int tile[5], last;
  int me = get_local_id(0), sum = 0, never, *unset;
  range seen;
  seen.low = in[get_global_id(0)];
  tile[(me + 1) % 4] = seen.low;
  last = me;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int i = 0; i < 3; ++i)
    sum += tile[i];
  float4 v = spread(tile[me]);
  uchar4 bytes = (uchar4)(65, 66, 67, 68);
  if (me == 2)
    sum = -sum;
  out[get_global_id(0)] = sum + GAIN * (int)v.y;
}
