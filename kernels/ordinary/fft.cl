// A radix-2 Fourier transform of eight points for each group, one butterfly for each work-item.

#define POINTS 8

float2 complex_product(float2 a, float2 b)
{
  return (float2)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

uint reverse_bits(uint index)
{
  uint reversed = 0;
  for (uint bit = 1; bit < POINTS; bit <<= 1)
    reversed = reversed << 1 | ((index & bit) != 0);
  return reversed;
}

// cldbg: launch --global 8 --local 4 --arg signal=random:16:1:-1:1
__kernel void fft(__global float2 *signal)
{
  __local float2 points[POINTS];
  uint lid = get_local_id(0);
  __global float2 *own = signal + get_group_id(0) * POINTS;

  points[reverse_bits(lid)] = own[lid];
  points[reverse_bits(lid + POINTS / 2)] = own[lid + POINTS / 2];
  for (uint span = 1; span < POINTS; span *= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    uint k = lid % span;
    uint top = 2 * (lid - k) + k;
    float angle = -M_PI_F * k / span;
    float2 twiddle = (float2)(cos(angle), sin(angle));
    float2 even = points[top];
    float2 odd = complex_product(points[top + span], twiddle);
    points[top] = even + odd;
    points[top + span] = even - odd;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  own[lid] = points[lid];
  own[lid + POINTS / 2] = points[lid + POINTS / 2];
}
