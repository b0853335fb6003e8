#line 1 "/srv/example/inputs/scale.cl"
// cldbg: launch --global 4 --local 2 --arg data=1,2,3,4 --arg scratch=local:8 --arg factor=3 \
//   --expect data=6,3,12,9
int product(int left, int right)
{
  return left * right;
}

__kernel void scale(__global int* data, __local int* scratch, int factor)
{
  int id = get_local_id(0);
  scratch[id] = data[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  int other = scratch[1 - id];
  data[get_global_id(0)] = product(other, factor);
}

