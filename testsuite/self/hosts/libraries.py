"""Libraries that make their own sources, or keep a cache of binaries. Usage: libraries.py NAME"""

import sys

import numpy as np

if sys.argv[1] == "opencv":
    import cv2

    grey = cv2.UMat(np.full((8, 8), 9, np.uint8))
    print("the pixel is", cv2.threshold(grey, 5, 77, cv2.THRESH_BINARY)[1].get()[0, 0])
else:
    import pyopencl as cl
    import pyopencl.array
    from pyopencl.elementwise import ElementwiseKernel

    queue = cl.CommandQueue(cl.Context(dev_type=cl.device_type.CPU))
    data = pyopencl.array.to_device(queue, np.arange(4, dtype=np.int32))
    ElementwiseKernel(queue.context, "int *data", "data[i] = 3 * data[i]")(data)
    print("the last is", data.get()[3])
