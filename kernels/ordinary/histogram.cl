// Counts bytes in __local bins, and adds those to the global ones.

#define BINS 8

// cldbg: launch --global 16 --local 8 --arg pixels=random:48:7 --arg count=48 \
//   --arg totals=zeros:8
__kernel void histogram(__global const uchar *pixels, uint count, __global uint *totals)
{
  __local uint bins[BINS];
  size_t lid = get_local_id(0);

  for (size_t bin = lid; bin < BINS; bin += get_local_size(0))
    bins[bin] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);

  for (size_t i = get_global_id(0); i < count; i += get_global_size(0)) {
    uchar level = pixels[i];
    atomic_inc(&bins[level / (256 / BINS)]);
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  for (size_t bin = lid; bin < BINS; bin += get_local_size(0)) {
    uint seen = bins[bin];
    if (seen > 0)
      atomic_add(&totals[bin], seen);
  }
}
