// cldbg: launch --global 4,2 --local 2,1 --offset 10,20 --arg f=zeros:8 --arg h=zeros:8 --arg form=0
__kernel void forms(__global float4* f, __global half* h, int form) {
  int id = get_global_id(0) - 10 + 4 * (get_global_id(1) - 20);
  float big = id == 6 ? 3e38f : 1, zero = id != 6;
  float4 v = (float4)(1, 2, zero, 4);
  switch (form) {
  case 1: f[id] = v / v; break;
  case 2: f[id].y = big; f[id].y *= big; break;
  case 3: f[id].x = big * big * zero + 1; break;
  case 4: f[id].x = (double)big * 4; break;
  case 5: vstore_half(big, id, h); break;
  case 6: f[id].x = id == 6 ? NAN : 0; break;
  }
}
