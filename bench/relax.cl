// cldbg: launch --global 64 --local 64 --arg out=zeros:64 --arg rounds=1
__kernel void relax(__global float* out, int rounds) {
  __local float field[64];
  int me = get_local_id(0);
  float value = me;
  for (int round = 0; round < rounds; ++round) {
    field[me] = value;
    value = value / 2 + 1;
    if (round % 100 == 0)
      barrier(CLK_LOCAL_MEM_FENCE);
  }
  out[me] = field[me];
}
// Each round makes eight events in each of the 64 work-items.
