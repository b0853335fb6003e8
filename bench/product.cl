// The product of two N x N matrices, a tile at a time.
#define TILE 16

__kernel void product(__global const float* a, __global const float* b, __global float* c, int n) {
  __local float tile_a[TILE][TILE], tile_b[TILE][TILE];
  int x = get_local_id(0), y = get_local_id(1);
  int column = get_global_id(0), row = get_global_id(1);
  float sum = 0;
  for (int start = 0; start < n; start += TILE) {
    tile_a[y][x] = a[row * n + start + x];
    tile_b[y][x] = b[(start + y) * n + column];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int at = 0; at < TILE; ++at)
      sum += tile_a[y][at] * tile_b[at][x];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  c[row * n + column] = sum;
}
