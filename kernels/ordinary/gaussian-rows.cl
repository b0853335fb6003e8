// The horizontal pass of a Gaussian blur, with each group's pixels and their halo in __local memory.

#define RADIUS 2
#define GROUP 8

__constant float weights[2 * RADIUS + 1] = {0.0625f, 0.25f, 0.375f, 0.25f, 0.0625f};

// cldbg: launch --global 16,2 --local 8,1 --arg source=random:32:6 --arg blurred=zeros:32 \
//   --arg width=16
__kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void gaussian_rows(__global const uchar4 *source, __global uchar4 *blurred, int width)
{
  __local float4 line[GROUP + 2 * RADIUS];
  int lx = get_local_id(0);
  int left = get_group_id(0) * GROUP - RADIUS;
  int row_start = get_global_id(1) * width;

  for (int i = lx; i < GROUP + 2 * RADIUS; i += GROUP)
    line[i] = convert_float4(source[row_start + clamp(left + i, 0, width - 1)]);
  barrier(CLK_LOCAL_MEM_FENCE);

  float4 total = 0;
#pragma unroll
  for (int tap = 0; tap <= 2 * RADIUS; tap++)
    total += weights[tap] * line[lx + tap];
  uchar4 pixel = convert_uchar4_sat_rte(total);
  blurred[row_start + get_global_id(0)] = pixel;
}
