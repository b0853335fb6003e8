"""The memory that the running launch was given. lib/observe/layer/debug_arguments.cpp describes it."""

from __future__ import annotations

import functools
from typing import NamedTuple, Union

import gdb

from ..api import frames_from
from .process import Process
from .variables import Reading, read_all


class Buffer(NamedTuple):
    """Also for __local memory."""

    name: str
    address: int
    size: int | None  # None if the layer has not seen it being set.
    element: gdb.Type | None  # None for void.
    known: list[range] | None = None  # The elements that have a value, unless all have one.
    handle: int = 0  # The host's cl_mem; 0 for __local memory.

    def missing(self) -> int:
        count = (self.size or 0) // self.stride()
        return 0 if self.known is None else count - sum(map(len, self.known))

    def stride(self) -> int:
        return max(self.element.sizeof, 1) if self.element else 1

    def extent(self) -> str:
        size = self.size or 0
        if self.element and size % self.stride() == 0:
            return counted(size // self.stride(), "element")
        return counted(size, "byte")


class Image(NamedTuple):
    name: str
    kind: str  # "image2d_t"
    sizes: list[int]
    format: str  # "rgba:unorm_int8"
    pixel: str  # As it is stored: "uchar4".
    address: int  # 0 if its pixels cannot be read.
    pitches: list[int]  # The bytes from one row to the next, and from one slice to the next.


class Sampler(NamedTuple):
    name: str
    settings: str


Argument = Union[Buffer, Image, Sampler, Reading]


def counted(count: int, thing: str) -> str:
    return f"{count} {thing}{'' if count == 1 else 's'}"


def descriptions(kernel: str, process: Process) -> dict[int, list[str]]:
    """By the argument's index."""
    text = gdb.parse_and_eval("*(char **) &cldbg_arguments")
    name, *lines = text.string("utf-8", "replace").split("\n") if text else [""]
    if process.programs.user_names.get(name, name) != kernel:
        return {}
    return {int(index): words for index, *words in map(str.split, lines)}


def image_from(name: str, kind: str, words: list[str]) -> Image:
    _, sizes, image_format, pixel, *numbers = words
    address, *pitches = map(int, numbers)
    if kind.startswith("image1d_array"):
        pitches = pitches[1:]
    extents = [int(it) for it in sizes.split("x")]
    return Image(name, kind, extents, image_format, pixel, address, pitches)


def buffer_for(name: str, pointer: gdb.Type, address: int, size: int | None) -> Buffer:
    target = pointer.strip_typedefs().target().unqualified()
    is_void = target.strip_typedefs().code == gdb.TYPE_CODE_VOID
    return Buffer(name, address, size, None if is_void else target)


def launch_arguments(process: Process) -> list[Argument]:
    """Those of the kernel that the selected thread shows."""
    frames = list(filter(process.function_of, frames_from(gdb.newest_frame())))
    kernel = process.function_of(frames[-1]) if frames else None
    if not kernel or not kernel.is_kernel or not process.state:
        return []
    described = descriptions(kernel.name, process)
    parameters = [it for it in kernel.variables if it.is_parameter]
    arguments: list[Argument] = []
    for index, (it, reading) in enumerate(zip(parameters, read_all(frames[-1], parameters=True))):
        words = described.get(index, [""])
        kind = reading.value.type if isinstance(reading.value, gdb.Value) else None
        if kind and words[0] == "image":
            arguments.append(image_from(it.name, kind.tag or "", words))
        elif words[0] == "sampler":
            arguments.append(Sampler(it.name, words[1]))
        elif kind and kind.strip_typedefs().code == gdb.TYPE_CODE_PTR:
            size, handle = (int(words[1]), int(words[2])) if words[0] == "memory" else (None, 0)
            buffer = buffer_for(it.name, kind, process.state.argument(it), size)
            arguments.append(buffer._replace(handle=handle))
        else:
            arguments.append(reading)
    return arguments


@functools.lru_cache(maxsize=1)
def _buffers(process: Process, group: object) -> list[Buffer]:
    """A condition may need them at every hit, and they stay the same for a GROUP."""
    return [it for it in launch_arguments(process) if isinstance(it, Buffer)]


def complaint_about(process: Process, pointer: int, address: int, size: int) -> str:
    """Why SIZE bytes at ADDRESS cannot be reached from POINTER. Empty if they may."""
    state = process.state
    if not state or not process.work_item():
        return ""
    buffers = _buffers(process, (state, state.get("first_serial_of_group")))
    ends = [(it, it.address + it.size) for it in buffers if it.size]
    around = [(it, end) for it, end in ends if it.address <= pointer <= end]
    if not around or any(it.address <= address <= end - size for it, end in around):
        return ""
    # One buffer may start where another ends, and a pointer there is taken as the second's.
    buffer, end = max(around, key=lambda it: it[0].address)
    if address < buffer.address:
        index = (address - buffer.address) // buffer.stride()
        return f'Element {index} is before the start of "{buffer.name}".'
    index = (max(address, end) - buffer.address) // buffer.stride()
    return f'Element {index} is past the end of "{buffer.name}", which has {buffer.extent()}.'
