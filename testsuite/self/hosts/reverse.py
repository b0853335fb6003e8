"""A PyOpenCL script with its kernel in a string."""

import sys

import numpy as np  # type: ignore
import pyopencl as cl  # type: ignore

SOURCE = """
__kernel void reverse(__global float* data, __local float* tile) {
  int me = get_local_id(0);
  tile[me] = data[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  float mirrored = tile[get_local_size(0) - 1 - me];
  data[get_global_id(0)] = mirrored;
}
"""

context = cl.Context(dev_type=cl.device_type.CPU)
queue = cl.CommandQueue(context)
data = np.arange(16, dtype=np.float32)
memory = cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=data)
cl.Program(context, SOURCE).build().reverse(queue, (16,), (8,), memory, cl.LocalMemory(32))
cl.enqueue_copy(queue, data, memory)
print("data[9] is", data[9])
sys.exit(3)
