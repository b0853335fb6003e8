#include "../include/keep.h"

union word {
  float real;
  uint bits;
};

typedef union {
  int4 vector;
  int array[4];
} Lanes;

enum channel { RED, GREEN = 5, BLUE, NONE = -1 };

HELPER int look(void) {
  union word one = {1.0f};
  Lanes lanes = {(int4)(5, 6, 7, 8)};
  enum channel chosen = BLUE;
  enum channel absent = NONE;
  KEEP(one); KEEP(lanes); KEEP(chosen); KEEP(absent);
  return one.bits == 0x3f800000 && lanes.array[2] == 7; // cldbg: break
  // cldbg: print one => {real = 1, bits = 0x3f800000}
  // cldbg: type one => union word
  // cldbg: print sizeof one => 4
  // cldbg: print lanes => {vector = {5, 6, 7, 8}, array = {5, 6, 7, 8}}
  // cldbg: print lanes.array[2] => 7
  // cldbg: print lanes.vector.hi => {7, 8}
  // cldbg: print chosen => BLUE
  // cldbg: type chosen => enum channel
  // cldbg: print absent => NONE
  // cldbg: print (int)chosen => 6
  // cldbg: print (int)absent => -1
  // cldbg: print chosen == GREEN + 1 => 1
  // cldbg: print (enum channel)5 => GREEN
}

// cldbg: launch --arg data=zeros:16 --expect data=fill:16:1
__kernel void testkernel(__global int* data) {
  data[get_global_id(0)] = look();
}
