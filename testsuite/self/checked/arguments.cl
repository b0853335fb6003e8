// Arguments that a group must agree on. Intel's compiler crashes on both kernels, also without checks.
// cldbg: launch --kernel fences --global 8 --local 4
// cldbg: launch --kernel targets --global 8 --local 4 --arg in=range:8
__kernel void fences(void) {
  barrier(get_local_id(0) ? CLK_LOCAL_MEM_FENCE : CLK_GLOBAL_MEM_FENCE); //! divergence 0 null null
}

__kernel void targets(__global const int *in) {
  __local int one[4], other[4];
  event_t copy = async_work_group_copy(get_local_id(0) ? one : other, in, 4, 0); //! divergence 0 null null
  wait_group_events(1, &copy);
}
