// One step of the heat equation on a 3-D grid whose faces are insulated.

int cell(int3 place, int3 size)
{
  int3 inside = clamp(place, (int3)(0), size - 1);
  return (inside.z * size.y + inside.y) * size.x + inside.x;
}

// cldbg: launch --global 4,4,2 --local 2,2,2 --arg now=random:32:1:0:100 --arg next=zeros:32 \
//   --arg rate=0.125
__kernel void heat_stencil(__global const float *now, __global float *next, float rate)
{
  int3 size = (int3)(get_global_size(0), get_global_size(1), get_global_size(2));
  int3 here = (int3)(get_global_id(0), get_global_id(1), get_global_id(2));
  int3 direction = (int3)(1, 0, 0);
  float centre = now[cell(here, size)];
  float flow = 0.0f;

  for (int axis = 0; axis < 3; ++axis) {
    flow += now[cell(here - direction, size)] - centre;
    flow += now[cell(here + direction, size)] - centre;
    direction = direction.zxy;
  }
  next[cell(here, size)] = centre + rate * flow;
}
