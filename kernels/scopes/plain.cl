/* A kernel as people write one, with nothing done to keep its variables. This is the test that
   shows a runtime losing them. */

// cldbg: launch --arg input=range:16:5 --arg output=zeros:16 --arg factor=3 --arg bias=1,2
// cldbg: launch --arg input=range:16:5 --arg output=zeros:16 --arg factor=2 --arg bias=1,2 --expect output=range:16:13:2
__kernel void testkernel(__global const int* input, __global int* output, int factor, int2 bias) {
  size_t index = get_global_id(0);
  int element = input[index];
  int scaled = element * factor;
  int shifted = scaled + bias.x + bias.y;
  output[index] = shifted; // cldbg: break
  // cldbg: print factor => 3
  // cldbg: print bias => {1, 2}
  // cldbg: print input[1] => 6
  // cldbg: print element => 5
  // cldbg: print scaled => 15
  // cldbg: print shifted => 18
  // cldbg: type index => size_t
}
