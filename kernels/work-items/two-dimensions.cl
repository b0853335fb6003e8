// Groups of 8 x 8 from an offset. Each sums its ids in local memory, halving at every barrier.
// cldbg: launch --global 16,16 --local 8,8 --offset 100,200 --arg sums=zeros:4 --expect sums=19648,20160,20160,20672

__kernel void sum_ids(__global int* sums) {
  __local int partial[64];
  const int2 id = (int2)(get_global_id(0), get_global_id(1));
  const int me = get_local_id(1) * 8 + get_local_id(0);
  partial[me] = id.x + id.y; // cldbg: break work-item 109,208
  // cldbg: gdb work-item => 109,208 (local 1,0 in group 1,1)
  // cldbg: print id => {109, 208}
  // cldbg: print me => 1
  for (int span = 32; span > 0; span /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (me < span)
      partial[me] += partial[me + span]; // cldbg: break work-item 109,208
    // cldbg: print span => 32
    // cldbg: print partial[me] => 317
    // cldbg: print partial[me + span] => 321
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  if (me == 0) // cldbg: break work-item 109,208
    // cldbg: print partial[0] => 20672
    // cldbg: print id.y => 208
    // cldbg: print sizeof(id) => 8
    sums[get_group_id(1) * 2 + get_group_id(0)] = partial[0];
}
