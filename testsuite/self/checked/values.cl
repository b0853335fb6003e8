// cldbg: launch --global 4 --local 4 --arg out=zeros:32 --arg items=zeros:4
typedef struct { float4 place; int key; } item;
typedef union { int2 both; int each[2]; } lanes;

item with_key(item old, int key) {
  old.key = key;
  return old;
}

int twice(int number) {
  return 2 * number;
}

int only_if(int number) {
  if (number < 2)
    return 1;
}

__kernel void values(__global int *out, __global item *items) {
  __local int tile[4], count;
  int id = get_global_id(0), never, some[2];
  out += 8 * id;
  for (int turn = 0; turn < 2; ++turn) {
    int once;
    if (turn == 0)
      once = 1;
    out[0] = once; //! uninitialised 0 null null
  }
  int copy = twice(never);
  if (copy) //! uninitialised 0 null null
    out[1] = 1;
  some[id % 2] = 0;
  out[2 + some[0]] = 1; //! uninitialised 1 null null

  float4 part;
  part.xy = 1;
  part = sin(part.yxzw * 2);
  out[3] = part.x + select(never, 1, 1);
  out[4] = part.z; //! uninitialised 0 null null

  if (id < 3)
    tile[id] = id;
  atomic_inc(&count);
  barrier(CLK_LOCAL_MEM_FENCE);
  out[5] = tile[3 - id]; //! uninitialised 0 null null
  out[6] = count; //! uninitialised 0 null null
  out[7] = only_if(id); //! uninitialised 2 null null

  struct { int rows[2][2], last; } listed = {.rows[1] = {never, 1}, never}, bare = {1, 1, never, 1};
  out[1] = listed.rows[1][1] + listed.rows[0][0] + bare.rows[1][1] + bare.last;
  out[1] = listed.last; //! uninitialised 0 null null
  out[1] = bare.rows[1][0]; //! uninitialised 0 null null
  if (((id < 0) & (never > 2)) | ((id >= 0) | (never > 2)))
    out[1] = 1;
  lanes some_lanes;
  some_lanes.each[0] = 1;
  *(__global lanes *)out = some_lanes; //! uninitialised 0 null null

  item own;
  items[id] = with_key(own, 1); //! uninitialised 0 null null
  own.place = 1;
  items[id] = with_key(own, 1);
}
