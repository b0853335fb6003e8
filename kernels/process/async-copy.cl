/* For cldbg.process/loading.exp. */
__kernel void testkernel(__global int *data)
{
  __local int tile[4];
  event_t copied = async_work_group_copy(tile, data, 4, 0);
  wait_group_events(1, &copied);
  data[get_global_id(0)] = 1; /* the store */
}
