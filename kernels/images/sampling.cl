/* A kernel with an image and a sampler among its arguments. Both are opaque, so what can be checked
   is their types, their neighbours and what was read through them. */
// cldbg: require images
#include "../include/keep.h"

HELPER int show(float4 pixel, int2 size) {
  KEEP(pixel); KEEP(size);
  return pixel.y; // cldbg: break
  // cldbg: print pixel => {5, 6, 7, 8}
  // cldbg: print size => {2, 1}
  // cldbg: backtrace => show, testkernel
}

// cldbg: launch --global 1 --arg picture=image:2x1:rgba:float:1,2,3,4,5,6,7,8 --arg sampler=sampler:clamp_to_edge:nearest --arg column=9 --arg data=zeros:1 --expect data=6
__kernel void testkernel(__read_only image2d_t picture, sampler_t sampler, int column,
                         __global int* data) {
  float4 pixel = read_imagef(picture, sampler, (int2)(column, 0)); // cldbg: break
  // cldbg: type picture => image2d_t
  // cldbg: type sampler => sampler_t
  // cldbg: print column => 9
  data[0] = show(pixel, get_image_dim(picture));
}
