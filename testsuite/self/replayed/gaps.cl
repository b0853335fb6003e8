// cldbg: launch --global 4 --local 4 --arg out=zeros:4
float2 half_made(int x) {
  float2 pair;
  pair.x = x;
  return pair;
}

__kernel void gaps(__global int* out) {
  int me = get_local_id(0), row = 0;
  float3 three = (float3)(1, 2, 3);
  float2 pair = half_made(me);
  do {
    for (int i = 0; i < 3; ++i)
      if (i >= me)
        out[me] += 10 * row + i;
  } while (++row < 2);
}
