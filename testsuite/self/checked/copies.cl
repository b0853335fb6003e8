// cldbg: launch --kernel copies --global 2 --local 2 --arg in=range:8 --arg out=zeros:8
// cldbg: launch --kernel events --global 2 --local 2 --arg in=range:8
// cldbg: launch --kernel unlike --global 2 --local 2 --arg in=range:8
void wait_for(event_t* event) {
  wait_group_events(1, event);
}

__kernel void copies(__global const int* in, __global int* out) {
  __local int low[2], high[2], tiles[2][2];
  int id = get_global_id(0), sum = 0;
  event_t both[2] = {async_work_group_copy(low, in, 2, 0),
                     async_work_group_copy(high, in + 2, 2, 0)};
  wait_for(both + 1);
  sum += high[id];
  sum += low[id]; //! race 0 low 0
  wait_group_events(1, both);

  // Each turn waits for the older of two copies.
  barrier(CLK_LOCAL_MEM_FENCE);
  both[0] = async_work_group_copy(tiles[0], in, 2, 0);
  for (int turn = 0; turn < 100; ++turn) {
    both[~turn & 1] = async_work_group_copy(tiles[~turn & 1], in + 2, 2, 0);
    wait_group_events(1, &both[turn & 1]);
    sum += tiles[turn & 1][1 - id];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  wait_for(both);

  event_t shared = async_work_group_copy(low, in, 2, 0);
  async_work_group_copy(high, in, 2, shared);
  event_t early = async_work_group_copy(out, high, 1, 0); //! race null high 0
  wait_for(&early);
  async_work_group_copy(out + 4, tiles[0], 2, 0); //! divergence 0 null null
  wait_for(&shared);
  out[2 + id] = sum + low[id] + high[id];
}

__kernel void events(__global const int* in) {
  __local int tile[2];
  event_t copy, never;
  copy = async_work_group_copy(tile, in, 2, copy); //! uninitialised 0 null null
  wait_group_events(2, &copy); //! invalid-access 0 null null
  wait_group_events(1, &never); //! uninitialised 0 null null
  event_t none = 0;
  wait_group_events(1, &none); //! invalid-access 0 null null
}

__kernel void unlike(__global const int* in) {
  __local int tile[2];
  event_t copies[2] = {async_work_group_copy(tile, in, 1, 0), async_work_group_copy(tile + 1, in, 1, 0)};
  wait_group_events(1, copies + get_local_id(0)); //! divergence 0 null null
  wait_group_events(2, copies);
}
