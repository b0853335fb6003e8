// Converts colours from hue, saturation and value to packed bytes.

union Pixel {
  uint word;
  uchar channels[4];
};

// cldbg: launch --global 12 --local 6 --arg colours=random:12:3 --arg packed=zeros:12
__kernel void hsv_to_rgb(__global const float3 *colours, __global uint *packed)
{
  float3 hsv = colours[get_global_id(0)];
  float sector;
  float within = fract(hsv.x * 6.0f, &sector);
  float low = hsv.z * (1.0f - hsv.y);
  float falling = hsv.z * (1.0f - hsv.y * within);
  float rising = hsv.z * (1.0f - hsv.y * (1.0f - within));
  float3 rgb;

  switch ((int)sector) {
  case 0:
    rgb = (float3)(hsv.z, rising, low);
    break;
  case 1:
    rgb = (float3)(falling, hsv.z, low);
    break;
  case 2:
    rgb = (float3)(low, hsv.z, rising);
    break;
  case 3:
    rgb = (float3)(low, falling, hsv.z);
    break;
  case 4:
    rgb = (float3)(rising, low, hsv.z);
    break;
  default:
    rgb = (float3)(hsv.z, low, falling);
  }

  union Pixel pixel;
  pixel.channels[0] = rgb.x * 255;
  pixel.channels[1] = rgb.y * 255;
  pixel.channels[2] = rgb.z * 255;
  pixel.channels[3] = 255;
  packed[get_global_id(0)] = pixel.word;
}
