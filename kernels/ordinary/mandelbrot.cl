// How many steps each point takes to leave the circle of radius two.

struct View {
  float left, top;
  float pixel_size;
  ushort limit;
};

// cldbg: launch --global 8,4 --local 4,2 --arg view=-1.5,-0.6,0.3,24 --arg counts=zeros:32
__kernel void mandelbrot(struct View view, __global ushort *counts)
{
  float cr = view.left + get_global_id(0) * view.pixel_size;
  float ci = view.top + get_global_id(1) * view.pixel_size;
  float zr = 0.0f, zi = 0.0f;
  ushort steps;

  for (steps = 0; steps < view.limit; steps++) {
    float zr2 = zr * zr;
    float zi2 = zi * zi;
    if (zr2 + zi2 > 4.0f)
      break;
    zi = 2.0f * zr * zi + ci;
    zr = zr2 - zi2 + cr;
  }
  counts[get_global_id(1) * get_global_size(0) + get_global_id(0)] = steps;
}
