// An exclusive prefix sum of each group's elements: a sweep up a tree, and one down.

// cldbg: launch --global 16 --local 8 --arg input=random:32:1:0:99 --arg output=zeros:32 \
//   --arg tree=local:16
__kernel void scan(__global const int *input, __global int *output, __local int *tree)
{
  const int lid = get_local_id(0);
  const int count = 2 * get_local_size(0);
  const int first = get_group_id(0) * count;
  int stride = 1;

  tree[2 * lid] = input[first + 2 * lid];
  tree[2 * lid + 1] = input[first + 2 * lid + 1];
  for (int active = count / 2; active > 0; active /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (lid < active) {
      int right = stride * (2 * lid + 2) - 1;
      tree[right] += tree[right - stride];
    }
    stride *= 2;
  }
  if (lid == 0)
    tree[count - 1] = 0;
  for (int active = 1; active < count; active *= 2) {
    stride /= 2;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (lid < active) {
      int right = stride * (2 * lid + 2) - 1;
      int left_sum = tree[right - stride];
      tree[right - stride] = tree[right];
      tree[right] += left_sum;
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  output[first + 2 * lid] = tree[2 * lid];
  output[first + 2 * lid + 1] = tree[2 * lid + 1];
}
