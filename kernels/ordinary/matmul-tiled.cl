// A matrix product, a tile at a time through __local memory.

#define TILE 4

// cldbg: launch --global 8,8 --local 4,4 --arg a=random:64:1 --arg b=random:64:2 \
//   --arg c=zeros:64 --arg n=8
__kernel void matmul_tiled(__global const float *a, __global const float *b, __global float *c,
                           int n)
{
  __local float tile_a[TILE][TILE];
  __local float tile_b[TILE][TILE];
  int row = get_global_id(1);
  int col = get_global_id(0);
  int ty = get_local_id(1);
  int tx = get_local_id(0);
  float sum = 0.0f;

  for (int base = 0; base < n; base += TILE) {
    tile_a[ty][tx] = a[row * n + base + tx];
    tile_b[ty][tx] = b[(base + ty) * n + col];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < TILE; k++)
      sum += tile_a[ty][k] * tile_b[k][tx];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  c[row * n + col] = sum;
}
