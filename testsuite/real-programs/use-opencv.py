"""Runs OpenCV operations on tiny images."""

import cv2
import numpy

cv2.ocl.setUseOpenCL(True)
assert cv2.ocl.useOpenCL(), "OpenCV found no OpenCL device"

random = numpy.random.default_rng(1)
colour = cv2.UMat(random.integers(0, 256, (32, 32, 3), dtype=numpy.uint8))
grey, other = (cv2.UMat(random.integers(0, 256, (32, 32), dtype=numpy.uint8)) for _ in range(2))
real = cv2.UMat(random.random((32, 32), dtype=numpy.float32))
table = cv2.UMat(numpy.arange(255, -1, -1, dtype=numpy.uint8))
square = numpy.ones((3, 3), numpy.uint8)
shear = numpy.array([[1, 0.25, 1], [0, 1, 2]])

cv2.add(grey, other)
cv2.blur(grey, (3, 3))
cv2.copyMakeBorder(grey, 2, 2, 2, 2, cv2.BORDER_REFLECT)
cv2.cvtColor(colour, cv2.COLOR_BGR2HSV)
cv2.equalizeHist(grey)
cv2.erode(grey, square)
cv2.filter2D(grey, -1, square.astype(numpy.float32) / 8)
cv2.flip(grey, 1)
cv2.gemm(real, real, 1, real, 1)
cv2.inRange(grey, 50, 150)
cv2.integral(grey)
cv2.LUT(grey, table)
cv2.medianBlur(grey, 3)
cv2.minMaxLoc(grey)
cv2.pyrDown(grey)
cv2.pyrUp(grey)
cv2.resize(grey, (20, 12))
cv2.split(colour)
cv2.sumElems(grey)
cv2.threshold(grey, 100, 255, cv2.THRESH_BINARY)
cv2.transpose(grey)
cv2.warpAffine(grey, shear, (16, 16))
cv2.ocl.finish()
