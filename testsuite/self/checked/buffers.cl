// cldbg: launch --kernel first --global 4 --local 4 --arg fixed=read_only:zeros:4 \
//   --arg sink=write_only:zeros:4 --arg sums=unwritten:8-16:zeros:4 --arg table=unwritten:4-8:zeros:4 \
//   --arg counter=unwritten:0-4:zeros:1 --arg half_done=unwritten:0-32:zeros:8 \
//   --arg pairs=unwritten:0-32:zeros:4 --arg picture=unwritten:0-8:image:4x2:r:float
// cldbg: launch --kernel second --global 8 --local 4 --arg half_done=same:half_done --arg out=zeros:8 \
//   --arg pairs=same:pairs --arg picture=same:picture
typedef struct {
  char tag;
  int value;
} Pair;

__kernel void first(__global int* fixed, __global int* sink, __global int* sums,
                    __constant int* table, __global int* counter, __global int* half_done,
                    __global Pair* pairs, write_only image2d_t picture) {
  int id = get_global_id(0);
  __global int* last = fixed + 3;
  if (id == 1)
    *last = 1; //! invalid-access 1 fixed null
  sink[id] += 1; //! invalid-access 0 sink null
  sums[id] += 1; //! uninitialised 2 null null
  sums[id] += 1;
  if (table[id]) //! uninitialised 1 null null
    sink[id] = 0;
  atomic_inc(counter); //! uninitialised 0 null null
  half_done[2 * id] = id;
  pairs[id].tag = pairs[id].value = 1;
  write_imagef(picture, (int2)(id, 0), id);
}

__kernel void second(__global const int* half_done, __global int* out, __global Pair* pairs,
                     read_only image2d_t picture) {
  const sampler_t scaled = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_REPEAT | CLK_FILTER_NEAREST;
  int id = get_global_id(0), unused = half_done[id];
  out[id] = half_done[id & 6];
  out[id] = half_done[id]; //! uninitialised 1 null null
  if (id < 2)
    pairs[id] = pairs[id + 2];
  out[id] = read_imagef(picture, (int2)(id % 4, 0)).x;
  out[id] = read_imagef(picture, scaled, (float2)(0.3f, id / 8.0f)).x; //! uninitialised 4 null null
}
