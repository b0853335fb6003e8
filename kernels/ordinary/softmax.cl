// The softmax of each row, with one group for each row.

float group_reduce(float value, __local float *scratch, bool take_max)
{
  int lid = get_local_id(0);
  scratch[lid] = value;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int offset = get_local_size(0) / 2; offset > 0; offset >>= 1) {
    if (lid < offset) {
      float other = scratch[lid + offset];
      scratch[lid] = take_max ? fmax(scratch[lid], other) : scratch[lid] + other;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  float result = scratch[0];
  barrier(CLK_LOCAL_MEM_FENCE);
  return result;
}

// cldbg: launch --global 16 --local 8 --arg logits=random:16:1:-4:4 --arg scratch=local:8
__kernel void softmax(__global float *logits, __local float *scratch)
{
  size_t index = get_global_id(0);
  float logit = logits[index];
  float greatest = group_reduce(logit, scratch, true);
  float raised = exp(logit - greatest);
  float total = group_reduce(raised, scratch, false);
  logits[index] = raised / total;
}
