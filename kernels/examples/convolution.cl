// A 3x3 convolution of a 16x16 image. The input has a border of one pixel, so it is 18x18.

// cldbg: launch --global 16,16 --arg width=16 --arg height=16 \
//   --arg input=random:324:1 --arg weights=random:9:2 --arg output=zeros:256 \
//   --expect output=@convolution.txt --ulp 6
__kernel void convolution(__global const float *input, __constant float *weights,
                          __global float *output, int width, int height)
{
  int x = get_global_id(0);
  int y = get_global_id(1);
  if (x >= width || y >= height)
    return;

  float sum = 0.0f;
  for (int row = 0; row < 3; ++row)
    for (int column = 0; column < 3; ++column)
      sum += weights[row * 3 + column] * input[(y + row) * (width + 2) + x + column];
  output[y * width + x] = sum;
}
