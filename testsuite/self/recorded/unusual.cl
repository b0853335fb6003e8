// cldbg: launch --kernel unusual --global 4 --local 2 --arg out=zeros:16 --arg given=5,6 \
//   --arg again=same:out --arg nothing=null
#define LARGER(a, b) ({ int left = (a), right = (b); left > right ? left : right; })
typedef struct ray { union { int bits; float real; }; const short fixed; } ray;
__constant int table[2] = {8, 9};
__constant int offset = 1;

__attribute__((overloadable)) int twice(int x) { return 2 * x; }
__attribute__((overloadable)) float twice(float x) { return 2 * x; }
static ray make(void) { ray ray = {{0}, 3}; return ray; }
void set(int grid[][2], int (*rows)[2]) { (*rows++)[0] = 5; return (void)(grid[1][1] = 6); }
__global int* next(__global int* restrict place) { return place + 1; }
__kernel void inner(__global int* out) { out[8 + get_global_id(0)] = 1; }

__kernel void unusual(__global int* out, __constant int* given, __global int* again,
                      __global int* nothing) {
#pragma OPENCL FP_CONTRACT OFF
  int id = get_global_id(0), grid[2][2];
  int big = LARGER(id++, twice(1)), size = sizeof(twice(id));
  ray made = make();
  made.real = twice(1.5f);
  set(grid, grid);
  *next(again + 2 * get_global_id(0)) = *(table + offset) + given[1];
  inner(out);
  int* kept = &big;
  barrier(CLK_GLOBAL_MEM_FENCE);
  *kept += 10, 1[grid[0]] = id++ ?: 7;
  int4 v = (int4)id--;
  v[1] = 0;
}
