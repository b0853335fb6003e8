"""The memory that the running launch was given. lib/observe/layer/debug_arguments.cpp describes it."""

from __future__ import annotations

import functools
from typing import NamedTuple, Union

import gdb

from .programs import Variable
from .variables import Reading, Variables, type_of


class Buffer(NamedTuple):
    """Also for __local memory."""

    name: str
    address: int
    size: int | None  # None if the layer has not seen it being set.
    element: gdb.Type | None  # None for void.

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


def descriptions(kernel: str, variables: Variables) -> dict[int, list[str]]:
    """By the argument's index."""
    text = gdb.parse_and_eval("*(char **) &cldbg_arguments")
    name, *lines = text.string("utf-8", "replace").split("\n") if text else [""]
    if variables.programs.user_name(name) != kernel:
        return {}
    return {int(index): words for index, *words in map(str.split, lines)}


def image_from(parameter: Variable, words: list[str]) -> Image:
    _, sizes, image_format, pixel, *numbers = words
    address, *pitches = map(int, numbers)
    kind = parameter.layout["name"]
    if kind.startswith("image1d_array"):
        pitches = pitches[1:]
    extents = [int(it) for it in sizes.split("x")]
    return Image(parameter.name, kind, extents, image_format, pixel, address, pitches)


def launch_arguments(variables: Variables) -> list[Argument]:
    """Those of the kernel in which the selected thread stands."""
    stack, state = variables.stack(), variables.state
    frame = variables.frame_of(stack[-1]) if stack else None
    if not frame or not state or not stack[-1].is_kernel or not variables.work_item():
        return []
    kernel = stack[-1]
    described = descriptions(kernel.name, variables)
    readings = {it.name: it for it in variables.read_all(frame, parameters=True)}
    parameters = [it for it in kernel.variables + kernel.handles if it.is_parameter]
    arguments: list[Argument] = []
    for index, it in enumerate(sorted(parameters, key=lambda it: it.number)):
        words = described.get(index, [""])
        kind = type_of(it, frame) if it.is_addressable else None
        if words[0] == "image":
            arguments.append(image_from(it, words))
        elif words[0] == "sampler":
            arguments.append(Sampler(it.name, words[1]))
        elif kind and kind.strip_typedefs().code == gdb.TYPE_CODE_PTR:
            target = kind.strip_typedefs().target().unqualified()
            is_void = target.strip_typedefs().code == gdb.TYPE_CODE_VOID
            size = int(words[1]) if words[0] == "memory" else None
            address = state.argument(it.number)
            arguments.append(Buffer(it.name, address, size, None if is_void else target))
        elif it.name in readings:
            arguments.append(readings[it.name])
    return arguments


@functools.lru_cache(maxsize=1)
def _buffers(variables: Variables, group: object) -> list[Buffer]:
    """A condition may need them at every hit, and they stay the same for a GROUP."""
    return [it for it in launch_arguments(variables) if isinstance(it, Buffer)]


def complaint_about(variables: Variables, pointer: int, address: int, size: int) -> str:
    """Why SIZE bytes at ADDRESS cannot be reached from POINTER. Empty if they may."""
    state = variables.state
    if not state:
        return ""
    buffers = _buffers(variables, (state, state.get("first_serial_of_group")))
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
