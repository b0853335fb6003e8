// cldbg: launch --global 8 --local 4 --arg out=zeros:64 --arg cells=zeros:8 --arg scale=3
typedef struct { char tag; float3 place; int counts[2]; } Cell;
struct __attribute__((packed)) Tight { char first; int second; };
__constant int primes[3] = {2, 3, 5};

int take(int* counter);
Cell half_made(int tag) {
  Cell cell;
  cell.tag = tag;
  return cell;
}
void fill(int row[], int count) {
  while (count--)
    *row++ = count;
}
int take(int* counter) { return (*counter)++; }
int unused(void) { return take(0); }

__kernel void writes(__global int* out, __global Cell* cells, int scale) {
  const int id = get_global_id(0), twice = 2 * id;
  int next = 0, table[2][2];
  table[take(&next)][1] = primes[2];
  table[next++][0] = scale;
  fill(table[0], 1);
  __global int* mine = out + 8 * id;
  *mine++ = twice;
  mine[0] += next = 3, mine[1] = -id;
  float4 v = 0;
  v.wx = (float2)(4, 1);
  v.hi.x++;
  vstore3(convert_int3(v.xyz), 1, mine);
  float whole, part = fract(2.25f, &whole);
  Cell cell = half_made(id);
  cell.place.hi = 7;
  cells[id] = (Cell){cell.tag, (float3)cell.place.z, {1, 2}};
  struct Tight tight;
  tight.second = as_int(v.y++) + 9;
  union { uint word; uchar bytes[4]; } mixed = {0x04030201};
  mixed.bytes[1] = 9;
  #pragma unroll
  for (int i = 0, *none = 0; i < 2; ++i) {
    int fresh;
    if (i == 0) fresh = 1; else cell.counts[0] = fresh;
  }
  for (;;)
    switch (next--) {
    case 3: continue;
    default: goto done;
    }
done:
  return;
}
