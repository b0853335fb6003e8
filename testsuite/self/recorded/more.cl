// cldbg: launch --kernel first --global 4 --arg data=zeros:8
// cldbg: launch --global 2,2 --local 1,2 --offset 1,0 --kernel second --arg data=same:data \
//   --arg picture=image:4x2:rgba:float --arg halves=zeros:8 --arg corner=1,2
#define SWAP(type, a, b) do { type kept = a; a = b; b = kept; } while (0)
typedef struct Node { int key; struct Node* next; } Node;
typedef struct { int2 low; } Box;

__kernel void first(__global int* data) { data[get_global_id(0)] = 10 + get_global_id(0); }

float2 widen(float2 part, Box box) { return box.low.x > 5 ? part * 2 : part; }

__kernel void second(__global int* data, __write_only image2d_t picture, __global half* halves,
                     Box corner) {
  __constant short steps[2] = {3, 4};
  __local int row[2];
  int2 place = (int2)(get_global_id(0), get_global_id(1));
  write_imagef(picture, place, (float4)(0.5f));
  vstore_half(1.5f, 2 * place.x + place.y, halves);
  Node last = {steps[1], 0}, head = {data[3], &last};
  head.next->key <<= 1;
  SWAP(int, head.key, last.key);
  float2 pair;
  pair.x = 1;
  pair = widen(pair, corner);
  float sum;
  sum += 1;
  __constant short* step = steps + 2;
  event_t gathered = async_work_group_strided_copy(row, data, 2, 2, 0);
  wait_group_events(1, &gathered);
  ((__global uchar*)data)[16 + 4 * place.x + place.y] = row[1];
  if (place.x == 2 && place.y == 0)
    printf("printed\n");
}
