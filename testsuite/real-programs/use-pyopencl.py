"""Runs PyOpenCL's algorithms on tiny arrays."""

import numpy
import pyopencl
from pyopencl import algorithm, array, bitonic_sort, clmath, clrandom, elementwise

context = pyopencl.create_some_context(interactive=False)
queue = pyopencl.CommandQueue(context)
random = numpy.random.default_rng(1)
whole = array.to_device(queue, random.permutation(64).astype(numpy.int32))
real = array.to_device(queue, random.random(64, dtype=numpy.float32))

elementwise.ElementwiseKernel(context, "int *a", "a[i] = a[i] * 3 + i", "scale")(whole)
clmath.sqrt(real)
array.dot(real, real)
array.cumsum(whole)
algorithm.copy_if(whole, "ary[i] % 2 == 0")
bitonic_sort.BitonicSort(context)(whole)
clrandom.PhiloxGenerator(context, seed=1).fill_uniform(real, queue=queue)
queue.finish()
