// cldbg: launch --global 2 --local 2 --arg out=zeros:1
__kernel void race(__global int* out) {
  out[0] = get_global_id(0);
}
