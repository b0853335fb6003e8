// cldbg: launch --global 8 --local 4 --arg out=zeros:8 --arg count=0
float2 half_made(int x) {
  float2 pair;
  pair.x = x;
  return pair;
}

__kernel void gaps(__global int* out, __global int* count) {
  int me = get_local_id(0), row = 0, *unset, *copy = unset;
  float3 three = (float3)(1, 2, 3);
  float2 pair = half_made(me);
  do {
    for (int i = 0; i < 3; ++i)
      if (i >= me)
        out[get_global_id(0)] += 10 * row + i;
  } while (++row < 2);
  if (me == 0)
    atomic_inc(count);
}
