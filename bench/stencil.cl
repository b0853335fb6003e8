// The mean of the 5 x 5 elements around each element of an N x N matrix.
__kernel void stencil(__global const float* a, __global float* c, int n) {
  int column = get_global_id(0), row = get_global_id(1);
  float sum = 0;
  for (int y = -2; y <= 2; ++y)
    for (int x = -2; x <= 2; ++x)
      sum += a[clamp(row + y, 0, n - 1) * n + clamp(column + x, 0, n - 1)];
  c[row * n + column] = sum / 25;
}
