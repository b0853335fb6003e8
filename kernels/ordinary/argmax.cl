// Each group finds its greatest value and where it lies.

typedef struct {
  float value;
  int index;
} Candidate;

Candidate better(Candidate a, Candidate b)
{
  return b.value > a.value ? b : a;
}

// cldbg: launch --global 16 --local 8 --arg values=random:40:5 --arg count=40 \
//   --arg winners=zeros:2
__kernel void argmax(__global const float *values, int count, __global Candidate *winners)
{
  __local Candidate heats[8];
  int lid = get_local_id(0);
  Candidate best = {-INFINITY, -1};

  for (int i = get_global_id(0); i < count; i += get_global_size(0)) {
    Candidate next = {values[i], i};
    best = better(best, next);
  }
  heats[lid] = best;
  for (int half_size = get_local_size(0) / 2; half_size > 0; half_size /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (lid < half_size)
      heats[lid] = better(heats[lid], heats[lid + half_size]);
  }
  if (lid == 0)
    winners[get_group_id(0)] = heats[0];
}
