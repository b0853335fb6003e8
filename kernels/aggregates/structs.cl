#include "../include/keep.h"

struct point {
  short x, y;
};

typedef struct {
  char tag;
  float3 position; /* Aligned to 16 bytes, and as large as a float4. */
  struct point corners[2];
  uchar4 colour;
} Shape;

struct __attribute__((packed)) tight {
  char first;
  int second;
};

HELPER int look(void) {
  struct point origin = {-1, 2};
  Shape shape = {'s', (float3)(0.5f, 1.5f, 2.5f), {{1, 2}, {3, 4}}, (uchar4)(255, 128, 1, 0)};
  struct tight tight = {7, 70000};
  Shape* link = &shape;
  KEEP(origin); KEEP(shape); KEEP(tight); KEEP(link);
  return sizeof(Shape) == 48 && sizeof tight == 5; // cldbg: break
  // cldbg: print origin => {x = -1, y = 2}
  // cldbg: type origin => struct point
  // cldbg: print shape => {tag = 115, position = {0.5, 1.5, 2.5}, corners = {{x = 1, y = 2}, {x = 3, y = 4}}, colour = {255, 128, 1, 0}}
  // cldbg: type shape => Shape
  // cldbg: print shape.position.zx => {2.5, 0.5}
  // cldbg: type shape.position => float3
  // cldbg: print shape.corners[1].y => 4
  // cldbg: type shape.corners => struct point [2]
  // cldbg: print link->colour.y => 128
  // cldbg: print (*link).tag => 's'
  // cldbg: print sizeof(Shape) => 48
  // cldbg: print (char *)&shape.corners - (char *)&shape => 32
  // cldbg: print tight => {first = 7, second = 70000}
  // cldbg: print sizeof tight => 5
  // cldbg: print origin = shape.corners[1] => {3, 4}
  // cldbg: print origin.x => 3
}

// cldbg: launch --arg data=zeros:16 --expect data=fill:16:1
__kernel void testkernel(__global int* data) {
  data[get_global_id(0)] = look();
}
