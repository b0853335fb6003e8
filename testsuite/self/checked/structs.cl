// cldbg: launch --kernel lists --global 2 --local 2 --arg out=zeros:2
// cldbg: launch --kernel casts --global 2 --local 2 --arg out=zeros:2 --arg heap=zeros:8
// cldbg: launch --kernel lives --global 2 --local 2 --arg out=zeros:2
// cldbg: launch --kernel cases --global 2 --local 2 --arg out=zeros:2
// cldbg: launch --kernel kept_source --global 2 --local 2 --arg in=range:8
typedef struct span { int *begin, *end; } span;
typedef struct pair { int first, second; } pair;
typedef struct { struct span input; int *result; } job;
typedef struct { struct pair both; int third; } triple;
typedef struct { __constant char *text; char copy[3]; } word;

__kernel void lists(__global int *out) {
  int id = get_global_id(0), numbers[2] = {1, 2}, sum = 0;
  span all = {numbers, numbers + 2};
  job work = {all, &sum};
  *work.result = work.input.end[-1];
  __constant char *names[2] = {"ab", "cd"};
  word greeting = {"hello", "hi"};
  sum += names[id][1] + greeting.text[4] + greeting.copy[1];
  int *unnamed = &(__private int){5};
  sum += *unnamed;
  pair half_done;
  half_done.first = 1;
  triple three = {half_done, sum};
  out[id] = three.third + three.both.first;
  out[id] = three.both.second; //! uninitialised 0 null null
}

typedef struct { struct pair items[1]; int count, limit; } table;
typedef struct { int rows[2][2], scale; } matrix;
typedef struct { int count, data[1]; } body;
typedef struct { int kind; body content; } packet;

int by_typedef(const pair *items, int at) {
  return items[at].first; //! invalid-access 1 filled.items 1
}
int by_void(void *any, int at) {
  pair *items = any;
  return items[at].first; //! invalid-access 1 filled.items 1
}
int scale_of(int *first) { return ((matrix *)first)->scale; }
int item_of(__global body *content, int at) { return content->data[at]; }

__kernel void casts(__global int *out, __global int *heap) {
  int id = get_global_id(0);
  table filled = {{{1, 2}}, 1, 1};
  matrix unit = {{{1, 0}, {0, 1}}, 5};
  out[id] = by_typedef(filled.items, id) + by_void(filled.items, id) + scale_of(unit.rows[0]) +
            item_of(&((__global packet *)heap)->content, 3);
}

__kernel void lives(__global int *out) {
  int id = get_global_id(0), *before = 0, *kept[1] = {0};
  for (int turn = 0; turn < 2; ++turn) {
    int own = turn, *now = &own;
    out[id] += *now;
    if (turn > 0) {
      out[id] += *before; //! invalid-access 0 own null
      out[id] += *kept[0]; //! invalid-access 0 own null
    }
    kept[0] = before = now;
  }
}

__kernel void cases(__global int *out) {
  int id = get_global_id(0);
  switch (id) {
  case 100:
    switch (out[id]) {
    case 1:
      out[id] = 2;
    }
    break;
  default:
    barrier(CLK_LOCAL_MEM_FENCE);
  }
}

__kernel void kept_source(__global const int *in) {
  __local int tile[2];
  __global const int *sources[1] = {in + get_global_id(0)};
  event_t copy = async_work_group_copy(tile, sources[0], 2, 0); //! divergence 0 null null
  wait_group_events(1, &copy);
}
