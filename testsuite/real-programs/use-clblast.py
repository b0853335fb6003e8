"""Runs routines of CLBlast's three levels on tiny matrices, through its C interface."""

import ctypes

import numpy
import pyopencl

ROW_MAJOR, PLAIN = ctypes.c_int(101), ctypes.c_int(111)
N = 8

library = ctypes.CDLL("libclblast.so.1")
context = pyopencl.create_some_context(interactive=False)
queue = pyopencl.CommandQueue(context)
random = numpy.random.default_rng(1)
a, b, c = (
    pyopencl.Buffer(
        context, pyopencl.mem_flags.COPY_HOST_PTR, hostbuf=random.random(N * N, numpy.float32)
    )
    for _ in range(3)
)


def to_c(argument):
    if isinstance(argument, pyopencl.Buffer):
        return ctypes.c_void_p(argument.int_ptr)
    if isinstance(argument, float):
        return ctypes.c_float(argument)
    return ctypes.c_size_t(argument) if isinstance(argument, int) else argument


def call(routine, *arguments):
    queue_pointer = ctypes.pointer(ctypes.c_void_p(queue.int_ptr))
    status = getattr(library, "CLBlast" + routine)(*map(to_c, arguments), queue_pointer, None)
    assert status == 0, f"{routine} gave status {status}"
    queue.finish()


call("Saxpy", N, 2.0, a, 0, 1, b, 0, 1)
call("Sdot", N, c, 0, a, 0, 1, b, 0, 1)
call("Sgemv", ROW_MAJOR, PLAIN, N, N, 1.0, a, 0, N, b, 0, 1, 0.5, c, 0, 1)
call("Sger", ROW_MAJOR, N, N, 1.0, a, 0, 1, b, 0, 1, c, 0, N)
call("Sgemm", ROW_MAJOR, PLAIN, PLAIN, N, N, N, 1.0, a, 0, N, b, 0, N, 0.5, c, 0, N)
