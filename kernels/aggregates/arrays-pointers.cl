#include "../include/keep.h"

HELPER int look(void) {
  int row[4] = {10, 20, 30, 40};
  short grid[2][3] = {{1, 2, 3}, {4, 5, 6}};
  float3 points[2] = {(float3)(1, 2, 3), (float3)(4, 5, 6)};
  uchar bytes[4] = {1, 2, 3, 200};
  int many[300];
  for (int i = 0; i < 300; ++i)
    many[i] = i < 299 ? 7 : 8;
  int* second = &row[1];
  int** indirect = &second;
  float3* point = points;
  int* nothing = 0;
  KEEP(row); KEEP(grid); KEEP(points); KEEP(bytes); KEEP(many);
  KEEP(second); KEEP(indirect); KEEP(point); KEEP(nothing);
  return sizeof points == 32; // cldbg: break
  // cldbg: print row => {10, 20, 30, 40}
  // cldbg: type row => int [4]
  // cldbg: print grid => {{1, 2, 3}, {4, 5, 6}}
  // cldbg: print grid[1] => {4, 5, 6}
  // cldbg: print grid[1][2] => 6
  // cldbg: type grid => short [2][3]
  // cldbg: print points => {{1, 2, 3}, {4, 5, 6}}
  // cldbg: print sizeof points => 32
  // cldbg: print bytes => {1, 2, 3, 200}
  // cldbg: print many => {7 <repeats 299 times>, 8}
  // cldbg: print *second => 20
  // cldbg: print second[2] => 40
  // cldbg: print second[-1] => 10
  // cldbg: print second - row => 1
  // cldbg: print second == row + 1 => 1
  // cldbg: print **indirect => 20
  // cldbg: type indirect => int **
  // cldbg: print point[1].y => 5
  // cldbg: print (*(point + 1)).xz => {4, 6}
  // cldbg: print nothing => 0
  // cldbg: gdb print *second@2 => = {20, 30}
  // cldbg: gdb x/2dw row => 10 20
  // cldbg: gdb set charset UTF-8 =>
  // cldbg: print bytes => {1, 2, 3, 200}
}

// cldbg: launch --arg data=zeros:16 --expect data=fill:16:1
__kernel void testkernel(__global int* data) {
  data[get_global_id(0)] = look();
}
