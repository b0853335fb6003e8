// cldbg: launch --global 4 --local 4 --arg out=zeros:4
__kernel void scan(__global int *out) {
  __local int sums[4];
  int lane = get_local_id(0);
  sums[lane] = 1;
  barrier(CLK_LOCAL_MEM_FENCE);
  int first = sums[0]; //! race 1 sums 0
  barrier(CLK_GLOBAL_MEM_FENCE);
  if (lane == 0)
    sums[0] = 2 * first;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[lane] = sums[0];
}
