// A network's convolution layer: 32 images of 4 planes of 5x5, and 2 filters of 4 planes of 3x3.
// Each work-item makes one pixel of one filter's 3x3 answer to one image.

// cldbg: launch -D PLANES=4 -D IMAGE_SIZE=5 -D FILTER_SIZE=3 --global 9,2,32 \
//   --arg images=random:3200:1:-1:1 --arg filters=random:72:2:-1:1 --arg output=zeros:576 \
//   --expect output=@convolution_layer.txt --tolerance 1e-5
#define OUTPUT_SIZE (IMAGE_SIZE - FILTER_SIZE + 1)

__kernel void convolution_layer(__global const float *restrict images,
                                __global const float *restrict filters,
                                __global float *restrict output)
{
  int pixel = get_global_id(0);
  int filter = get_global_id(1);
  int image = get_global_id(2);
  int top = pixel / OUTPUT_SIZE;
  int left = pixel % OUTPUT_SIZE;

  float sum = 0.0f;
  for (int plane = 0; plane < PLANES; ++plane) {
    int first_input = (image * PLANES + plane) * IMAGE_SIZE * IMAGE_SIZE;
    int first_weight = (filter * PLANES + plane) * FILTER_SIZE * FILTER_SIZE;
    for (int y = 0; y < FILTER_SIZE; ++y)
      for (int x = 0; x < FILTER_SIZE; ++x)
        sum += images[first_input + (top + y) * IMAGE_SIZE + left + x] *
               filters[first_weight + y * FILTER_SIZE + x];
  }
  output[(image * get_global_size(1) + filter) * OUTPUT_SIZE * OUTPUT_SIZE + pixel] = sum;
}
