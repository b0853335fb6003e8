// cldbg: launch --global 4,2 --local 2,1 --offset 4,1 --arg out=zeros:16 --arg same=same:out \
//   --arg bytes=zeros:8 --arg more=zeros:2 --allow uninitialised
__kernel void races(__global int *out, __global const int *same, __global uchar *bytes, __global int *more) {
  __local int tile[2], copied[2];
  int x = get_global_id(0) - 4, y = get_global_id(1) - 1, lane = get_local_id(0);
  if ((x == 0 && y == 1) || (x == 2 && y == 0))
    out[0] = x; //! race 4,2 out 0
  out[1] = 7;
  bytes[x + 4 * y] = x;
  atomic_inc(&out[2]);
  atomic_add(&out[3], 1);
  int sum = x + y == 0 ? out[3] : 0; //! race 4,1 out 3
  if (x + y == 0)
    out[4] = 1;
  sum += out[6] + atomic_cmpxchg(&out[6], 1, 2);
  if (x + y == 0)
    out[5] = 0;
  if (x % 2 + y == 0)
    atomic_inc(&out[5]); //! race 6,1 out 5
  barrier(CLK_LOCAL_MEM_FENCE);
  if (x == 1 && y == 0)
    sum += same[4]; //! race 5,1 out 4

  tile[lane] = x;
  barrier(CLK_GLOBAL_MEM_FENCE);
  if (lane == 1)
    sum += tile[0]; //! race 5,1 tile 0
  barrier(CLK_LOCAL_MEM_FENCE);
  sum += tile[1 - lane];

  event_t copy = async_work_group_copy(copied, same + 6, 2, 0);
  if (lane == 0)
    sum += copied[0]; //! race 4,1 copied 0
  wait_group_events(1, &copy);
  out[8 + x + 4 * y] = sum + copied[1];
  if (x == 3 && y == 1)
    out[1] = 8; //! race 7,2 out 1

  // Each pair is on one line, which is then the finding's in whatever order they come.
  if (x + y == 0) more[0] = 0; if (x < 2 && y == 0) more[0] = 1; //! race 5,1 more 0
  if (x + y == 0) sum = more[1], atomic_cmpxchg(more + 1, -1, 1); if (x == 1 && y == 0) atomic_inc(more + 1); //! race 4,1 more 1
}
