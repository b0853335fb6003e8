// Nothing here is a fault. The expected values are worked out by hand.
// cldbg: launch --global 4 --local 4 --arg out=zeros:4 --arg picture=image:2x2:rgba:float:range:4 \
//   --arg limit=2 --expect out=150,159,168,177
typedef struct { int tag; union { int whole; float real; }; short tail[2]; } record;
__constant int primes[] = {2, 3, 5, 7};
#define LARGER(a, b) ({ int first = (a), second = (b); first > second ? first : second; })

inline int sum_of(const int numbers[], int count) {
  int sum = 0;
  for (const int *end = numbers + count; numbers < end;)
    sum += *numbers++;
  return sum;
}

record made(int tag) {
  return (record){.tag = tag, .tail = {1, 2}};
}

typedef struct { int kind; } shape;
typedef struct { shape base; struct { int x, y; } low, high; } box;

int width_of(const shape *any) {
  return ((const box *)any)->high.x;
}

const int rounds(int id, int limit) {
  for (int turn = 0;; ++turn) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id < 2) {
      if (turn > 9)
        return -1;
    }
    if (turn == limit)
      return turn;
    if (id == turn)
      continue;
    id += 0;
  }
}

__kernel void set_one(__global int *out) {
  out[get_global_id(0)] = 1;
}

__kernel void testkernel(__global int *out, read_only image2d_t picture, int limit) {
  __local int tile[2][2];
  const int id = get_global_id(0), count = 1 + sizeof(made(0)) / sizeof(record);
  set_one(out);
  int own[count] = {id, primes[3]}, total = sum_of(own, count);           // id + 7
  total += made(id).tag + made(0).tail[1] + LARGER(id, -1) + (id ?: 0);   // 4 id + 9
  (&tile[0][0])[id] = 10 * id;
  total += rounds(id, limit);                                             // 4 id + 11
  total += tile[id / 2][id % 2] / 2;                                      // 9 id + 11

  float2 whole, part = fract((float2){1.5f, 2.25f}, &whole);
  int exponent;
  frexp(8.0f, &exponent);
  total += exponent + whole.y + 4 * part.y;                               // 9 id + 18
  float3 place = (float3)(id, 1, 2).zyx;
  total += place.x + as_int2(0x100000000L).y + ((float8)(1)).s76543210.hi.x; // 9 id + 22
  total += read_imagef(picture, (int2)(1, 1)).w;                           // 9 id + 37

  __global int *chosen = id < 0 ? 0 : out + id;
  record kept = made(100), *pointer = &kept;
  switch (id & 1) {
  case 0:
  default:
    total += pointer->tag + *chosen;                                      // 9 id + 138
  }
  box box = {{1}, {0, 0}, {2, 3}};
  box.low = box.high;
  box = id < 0 ? box : box;
  const float2 all = box.low.x;
  total += width_of(&box.base) - convert_int2(all).x;
  const int parts = 0, length = parts > 0 ? 8 / parts : 1;
  int chunk[length];
  int turn = 0;
again:
#pragma unroll
  for (int at = 0; at < 4; ++at)
    total++;
  if (++turn < 3)
    goto again;                                                           // 9 id + 150
  int never;
  int2 neither;
  bool is_done = limit == 2;
  is_done |= never > 0;
  record real = {.tag = 0, .real = limit};
  total *= is_done + (neither & (int2)(limit - 2)).y + real.tag;
  *(__global int *)(size_t)chosen = total;
}
