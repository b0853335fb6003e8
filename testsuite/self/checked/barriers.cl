// cldbg: launch --kernel calls --global 8 --local 4
// cldbg: launch --kernel turns --global 8 --local 4
// cldbg: launch --kernel leaves --global 8 --local 4
// cldbg: launch --kernel copies --global 8 --local 4 --arg in=range:8
// cldbg: launch --kernel decides --global 8 --local 4
void wait_for_all(void) {
  barrier(CLK_LOCAL_MEM_FENCE); //! divergence 1 null null
}

__kernel void calls(void) {
  if (get_local_id(0) & 1)
    wait_for_all();
  else
    wait_for_all();
}

__kernel void turns(void) {
  for (int turn = 0; turn < 2; ++turn)
    if (turn == (get_local_id(0) & 1))
      barrier(CLK_LOCAL_MEM_FENCE); //! divergence 0 null null
}

__kernel void leaves(void) {
  for (int turn = 0;; ++turn) {
    barrier(CLK_LOCAL_MEM_FENCE); //! divergence 6 null null
    if (turn == 2 + (get_global_id(0) == 6))
      break;
  }
}

__kernel void copies(__global const int *in) {
  __local int tile[4];
  async_work_group_copy(tile, in, 4, 0); //! divergence 0 null null
}

int after_all(int value) {
  barrier(CLK_GLOBAL_MEM_FENCE);
  return value;
}

__kernel void decides(void) {
  if (after_all(get_local_id(0)) > 1)
    return;
  barrier(CLK_LOCAL_MEM_FENCE); //! divergence 0 null null
}
