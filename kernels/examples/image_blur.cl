// Blurs an image of 8-bit pixels with a 3x3 box. The sampler repeats the pixels at the edge.

// cldbg: require images
// cldbg: launch --global 8,6 --arg source=image:8x6:rgba:unorm_int8:random:48:1 \
//   --arg sampler=sampler:clamp_to_edge:nearest --arg blurred=image:8x6:rgba:float \
//   --expect blurred=@image_blur.txt --tolerance 1e-5
__kernel void image_blur(__read_only image2d_t source, sampler_t sampler,
                         __write_only image2d_t blurred)
{
  int2 place = (int2)(get_global_id(0), get_global_id(1));
  float4 sum = 0.0f;
  for (int y = -1; y <= 1; ++y)
    for (int x = -1; x <= 1; ++x)
      sum += read_imagef(source, sampler, place + (int2)(x, y));
  write_imagef(blurred, place, sum / 9.0f);
}
