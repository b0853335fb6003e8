// cldbg: launch --global 2 --local 2 --arg out=zeros:2 --arg heap=zeros:4 --arg count=33
typedef struct { __local int *next, *end; } cursor;
typedef struct { int kind; } shape;
typedef struct { shape base; int width; } box;
typedef struct { box base; int depth; } block;
typedef struct { shape head; int data[]; } packet;
typedef struct { struct { int only[1]; } inner; int after; } nested;

int depth_of(void *any) {
  return ((block *)any)->depth;
}

int second_of(const int *first) {
  return first[1]; //! invalid-access 0 solid.base.base.kind null
}

__kernel void pointers(__global int *out, __global nested *heap, int count) {
  __local int left[32], right[32];
  int id = get_global_id(0), sum = 0;
  __local int *sides[2] = {left, right};
  sides[id][0] = sides[id][31] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  sum += sides[0][-id]; //! invalid-access 1 left -1
  sum += sides[1][-id]; //! invalid-access 1 right -1
  __local int filled[32], neighbour[32];
  neighbour[id] = 0;
  cursor first = {filled, filled + 32}, second = {neighbour, neighbour + 32}, place = first;
  sum += second.next[id] + (id ? 0 : *second.end); //! invalid-access 0 neighbour 32
  __local int *__local handed;
  if (id == 0)
    handed = neighbour;
  barrier(CLK_LOCAL_MEM_FENCE);
  sum += *handed;
  for (int turn = 0; id == 1 && turn < count; ++turn)
    *place.next++ = turn; //! invalid-access 1 filled 32

  block solid = {{{1}, 2}, 3};
  sum += depth_of(&solid.base.base) + depth_of(&solid.base.base.kind);
  sum += second_of(&solid.base.base.kind);
  __global shape *head = &((__global packet *)heap)->head;
  sum += ((__global packet *)head)->data[2] + ((__global packet *)head)[1].head.kind;
  switch (id) {
  case 100:
    break;
  default:
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  sum += heap->inner.only[id]; //! invalid-access 1 heap->inner.only 1
  out[id] = sum & 0;
}
