// The strength of the edges in an image.

__constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE |
                               CLK_FILTER_NEAREST;

float brightness(float4 colour)
{
  return dot(colour.xyz, (float3)(0.299f, 0.587f, 0.114f));
}

// cldbg: launch --global 4,4 --local 2,2 --arg source=image:4x4:rgba:unorm_int8:random:16:1 \
//   --arg edges=image:4x4:r:float
__kernel void sobel(read_only image2d_t source, write_only image2d_t edges)
{
  const int2 centre = (int2)(get_global_id(0), get_global_id(1));
  float2 gradient = (float2)(0.0f, 0.0f);

  for (int dy = -1; dy <= 1; dy++) {
    for (int dx = -1; dx <= 1; dx++) {
      if (dx == 0 && dy == 0)
        continue;
      float level = brightness(read_imagef(source, nearest, centre + (int2)(dx, dy)));
      gradient.x += level * dx * (dy == 0 ? 2 : 1);
      gradient.y += level * dy * (dx == 0 ? 2 : 1);
    }
  }
  write_imagef(edges, centre, (float4)(length(gradient)));
}
