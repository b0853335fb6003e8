// cldbg: launch --global 8 --local 4 --arg in=range:8 --arg table=1,2 --arg none=null \
//   --arg shared=local:4 --arg out=zeros:8
typedef struct { int first[4], second[4]; } pair;
typedef struct { __global const int *data; int count; } view;
typedef struct { int only[1], next; } single;

void set(int *place, int at) {
  place[at] = 1; //! invalid-access 4 both.first 4
}

int *own_variable(void) {
  int gone = 1;
  return &gone;
}

__kernel void accesses(__global const int *in, __constant int *table, __global int *none,
                       __local int *shared, __global int *out) {
  int id = get_global_id(0), sum = 0;
  sum += in[id + 1]; //! invalid-access 7 in 8
  sum += *(in + id - 1); //! invalid-access 0 in -1
  sum += in[id == 2 ? 2000000000L * 1024 : 0]; //! invalid-access 2 in 2048000000000
  sum += table[id]; //! invalid-access 2 table 2
  sum += vload4(0, in + id).x; //! invalid-access 5 in 5
  if (id == 3)
    *none = 1; //! invalid-access 3 none null
  shared[id] = 0; //! invalid-access 4 shared 4
  atomic_inc(&out[2 * id + 8]); //! invalid-access 0 out 8

  pair both = {{0}};
  set(both.first, id);
  int rows[2][3] = {{0}};
  sum += rows[0][id % 4]; //! invalid-access 3 rows[0] 3
  int4 lanes = 1;
  sum += lanes[id]; //! invalid-access 4 lanes 4
  sum += *(__global const int *)((__global const char *)in + id % 2); //! invalid-access 1 in 0

  int *inner;
  {
    int block = 1;
    inner = &block;
  }
  sum += *inner; //! invalid-access 0 block null
  sum += *own_variable(); //! invalid-access 0 gone null
  view kept = {in, 8};
  sum += kept.data[id];
  sum += kept.data[id + (1 << 20)]; //! invalid-access 0 in 1048576
  view behind = {in + 8, 8};
  sum += behind.data[-1 - id];
  sum += behind.data[1 << 20]; //! invalid-access 0 in 1048584
  sum += *(__global const int *)(size_t)(64 + 4 * id); //! invalid-access 0 null null

  single short_one = {{0}}, *to_short = &short_one;
  sum += to_short->only[id / 7]; //! invalid-access 7 to_short->only 1
  int cube[2][2][2] = {0}, *row = cube[0][id / 7 * 2];
  sum += *row; //! invalid-access 7 cube[0] 2
  switch (id) {
  default: {
    int in_case = 1;
    inner = &in_case;
    break;
  }
  }
  sum += *inner; //! invalid-access 0 in_case null
  out[id] = both.second[0] + (sum & 0);
}
