// Transposes a matrix through a padded tile, so that reads and writes both run along rows.

#define BLOCK 4

// cldbg: launch --global 8,4 --local 4,4 --arg input=range:32 --arg output=zeros:32 \
//   --arg width=8 --arg height=4
__kernel void transpose(__global const float *input, __global float *output, uint width,
                        uint height)
{
  __local float block[BLOCK * (BLOCK + 1)];
  uint x = get_global_id(0);
  uint y = get_global_id(1);

  if (x < width && y < height)
    block[get_local_id(1) * (BLOCK + 1) + get_local_id(0)] = input[y * width + x];
  barrier(CLK_LOCAL_MEM_FENCE);

  x = get_group_id(1) * BLOCK + get_local_id(0);
  y = get_group_id(0) * BLOCK + get_local_id(1);
  if (x < height && y < width) {
    uint target = y * height + x;
    output[target] = block[get_local_id(0) * (BLOCK + 1) + get_local_id(1)];
  }
}
