// For debug-commands.exp and debug-editors.exp, which find lines by the comments at their ends.
// cldbg: launch --kernel blend --global 8 --local 4 --arg levels=1,-2,nan,4,5,nan,70,8 \
//   --arg out=zeros:8 --arg points=zeros:3 --arg scratch=local:4 --arg count=6
// cldbg: launch --kernel clip --global 8 --local 8 --arg clipped=zeros:8 --arg count=6
// cldbg: launch --kernel copy --global 3,2 --arg sampler=sampler --arg target=image:3x2:r:float \
//   --arg source=image:3x2:rgba:unorm_int8:range:6:65

typedef struct {
  int key;
  float2 at;
} point;

float8 spread(float seed) {
  float8 lanes = seed * (float8)(1, 2, 3, 4, 5, 6, 7, 8); // spread
  return lanes;
}

point place(int key) {
  point made = {key, (float2)(key, -key)};
  return made;
}

__kernel void blend(__global const float* levels, __global float* out, __global point* points,
                    __local int* scratch, int count) {
  __local float tile[4];
  int id = get_global_id(0), lane = get_local_id(0);
  float gamma = id * 10, total = 0; // The C library has a gamma too.
  uchar4 bytes = (uchar4)(65, 66, 67, 65 + id);
  tile[lane] = gamma;
  scratch[lane] = -id;
  barrier(CLK_LOCAL_MEM_FENCE); // wait
  total = 1;                    // woken
  for (int turn = 0; turn < 4; ++turn) // loop
    total += tile[turn];      // sum
  float8 wide = spread(id);   // call
  points[id % 3] = place(id); // second call
  out[id] = total + wide.s1;  // store
} // end

__kernel void clip(__global int* clipped, int count) {
  int at = get_global_id(0);
  if (at >= count)
    return;
  if (at == 0) {
    clipped[at] = 0;
  } else {
    clipped[at] = at * count; // clip
  }
}

__kernel void copy(__read_only image2d_t source, sampler_t sampler, __write_only image2d_t target) {
  int2 at = (int2)(get_global_id(0), get_global_id(1));
  float4 colour = read_imagef(source, sampler, at);
  write_imagef(target, at, (float4)(at.x + 1)); // copy
}
