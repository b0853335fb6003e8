// cldbg: launch --global 8 --local 4 --arg in=range:8:10 --arg out=zeros:8 --arg staged=local:4
__kernel void group(__global const int* in, __global int* out, __local int* staged) {
  __local int total, slots[5];
  int me = get_local_id(0);
  event_t copied = async_work_group_copy(staged, in + 4 * get_group_id(0), 4, 0);
  wait_group_events(1, &copied);
  if (me == 0)
    total = 0;
  slots[me] = staged[3 - me];
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_add(&total, slots[me]);
  barrier(CLK_LOCAL_MEM_FENCE);
  int sum = total, never = slots[4];
  out[get_global_id(0)] = sum;
}
