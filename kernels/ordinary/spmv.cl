// A sparse matrix in compressed rows, times a vector.

// cldbg: launch --global 8 --local 4 --arg rows=7 --arg starts=0,2,5,6,9,9,11,14 \
//   --arg columns=0,3,0,1,6,2,1,3,4,2,5,0,4,6 --arg values=random:14:1:-2:2 \
//   --arg x=range:7:1 --arg y=zeros:7
__kernel void spmv(int rows, __global const int *restrict starts,
                   __global const ushort *restrict columns, __global const float *restrict values,
                   __global const float *restrict x, __global float *restrict y)
{
  int row = get_global_id(0);
  if (row >= rows)
    return;

  int begin = starts[row], end = starts[row + 1];
  float product = 0;
  for (int entry = begin; entry < end; ++entry) {
    ushort column = columns[entry];
    product = mad(values[entry], x[column], product);
  }
  y[row] = product;
}
