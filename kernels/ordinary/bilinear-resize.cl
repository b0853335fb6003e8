// Resizes a picture of three bytes for each pixel.

float3 pixel_at(__global const uchar *picture, int2 size, int x, int y)
{
  int index = min(y, size.y - 1) * size.x + min(x, size.x - 1);
  return convert_float3(vload3(index, picture));
}

// cldbg: launch --global 6,4 --local 3,2 --arg source=random:36:2 --arg size=4,3 \
//   --arg resized=zeros:72
__kernel void bilinear_resize(__global const uchar *source, int2 size, __global uchar *resized)
{
  int x = get_global_id(0);
  int y = get_global_id(1);
  float2 scale = convert_float2(size) / (float2)(get_global_size(0), get_global_size(1));
  float2 place = (float2)(x, y) * scale;
  int2 corner = convert_int2_rtn(place);
  float2 weight = place - convert_float2(corner);

  float3 top = mix(pixel_at(source, size, corner.x, corner.y),
                   pixel_at(source, size, corner.x + 1, corner.y), weight.x);
  float3 bottom = mix(pixel_at(source, size, corner.x, corner.y + 1),
                      pixel_at(source, size, corner.x + 1, corner.y + 1), weight.x);
  uchar3 colour = convert_uchar3_sat(mix(top, bottom, weight.y));
  vstore3(colour, y * get_global_size(0) + x, resized);
}
