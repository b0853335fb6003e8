// Two kernels in turn on one 2x3x4x5 tensor: "same:tensor" is the buffer of the launch before.

// cldbg: launch --kernel fill --global 5,4,6 --arg tensor=zeros:120
__kernel void fill(__global float *tensor)
{
  // A range has three dimensions at most, so the last counts both batches and channels.
  int row = get_global_id(2) * get_global_size(1) + get_global_id(1);
  int index = row * get_global_size(0) + get_global_id(0);
  tensor[index] = index % 2 == 1 ? -index : index;
}

// cldbg: launch --kernel relu --global 120 --arg tensor=same:tensor \
//   --expect tensor=@tensor_relu.txt
__kernel void relu(__global float *tensor)
{
  size_t index = get_global_id(0);
  float value = tensor[index];
  tensor[index] = value > 0.0f ? value : 0.0f;
}
