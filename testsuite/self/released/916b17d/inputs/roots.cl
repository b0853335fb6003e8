// cldbg: launch --global 8 --local 4 --arg in=range:8 --arg out=zeros:8 --arg count=0,
#define LIMIT 5
enum side { left, right };
typedef struct { int index; float2 ends; } span;
__constant int weights[2] = {3, 4};

float root(float x)
{
  return sqrt(LIMIT - x);
}

__kernel void roots(__global const float* in, __global float* out, __global int* count)
{
  __local int tile[4];
  int me = get_local_id(0);
  span own = {me, (float2)(0.5f, me)};
  tile[me] = weights[me % 2] * me;
  barrier(CLK_LOCAL_MEM_FENCE);
  int total = 0;
  for (int turn = 0; turn < 3; turn++)
    total += tile[(me + turn) % 4];
  atomic_add(count, own.index);
  float value = root(in[get_global_id(0)]);
  out[get_global_id(0)] = value + total;
}
