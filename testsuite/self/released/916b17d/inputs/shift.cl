// cldbg: launch --global 4 --arg in=range:4 --arg out=zeros:4
__kernel void shift(__global const int* in, __global int* out) {
  int id = get_global_id(0);
  out[id] = in[id + 1];
}
