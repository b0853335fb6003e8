"""info buffers, info image and save buffer."""

from __future__ import annotations

import re
from itertools import islice, product
from pathlib import Path
from typing import Callable, Iterator

import gdb

from ..additions import Command
from ..core.arguments import Argument, Buffer, Image, Sampler, counted
from ..core.evaluator import evaluate
from ..core.expressions import split_arguments
from ..core.saving import save
from ..core.summary import Part, Run, Summary, parts_of, summarize
from ..core.types import element_of, find_type, is_array, length_of
from ..core.view import KernelView, current, kernel_scope
from .views import show

MOST_PARTS = 16
UNREADABLE = "its pixels cannot be read, as the host may not map the kernel's copy"
BUFFERS_HELP = """Show the size and a summary of each argument of the running kernel.
Usage: info buffers [NAME]...
A summary has the least and the greatest number, the count of NaNs, and the first place of each."""
SAVE_HELP = """Save a buffer of the running kernel, as it is at this stop.
Usage: save buffer NAME FILE
As with "cldbg run --save", the ending gives the format: .npy, .bin, .raw, .csv, or else text."""
IMAGE_HELP = """Show an image of the running kernel: its format, and its pixels as they are stored.
Usage: info image NAME [X[, Y[, Z]]]
Without coordinates it shows as many pixels as "set print elements" allows."""


def summary_text(part: Part, summary: Summary, place: Callable[[int], str]) -> str:
    words = []
    for name, extreme in (("least", summary.least), ("greatest", summary.greatest)):
        if extreme:
            words.append(f"{name} {extreme.text} at {place(extreme.element)}")
    if summary.nan_count:
        words.append(f"{counted(summary.nan_count, 'NaN')}, first at {place(summary.first_nan)}")
    elif part.scalar in ("half", "float", "double"):
        words.append("no NaN")
    return (f"{part.path}: " if part.path else "") + ", ".join(words)


def summary_lines(element: gdb.Type, runs: list[Run], place: Callable[[int], str]) -> Iterator[str]:
    parts = list(islice(parts_of(element), MOST_PARTS + 1))
    try:
        summaries = summarize(parts[:MOST_PARTS], runs, element.sizeof) if parts else []
    except gdb.MemoryError as failure:
        yield str(failure)
        return
    for part, summary in zip(parts, summaries):
        yield summary_text(part, summary, place)
    if len(parts) > MOST_PARTS:
        yield "..."


def buffer_lines(buffer: Buffer) -> Iterator[str]:
    if not buffer.address:
        yield f"{buffer.name}: null"
    elif buffer.size is None:
        yield f"{buffer.name}: memory of unknown size, at {buffer.address:#x}"
    elif not buffer.element or not (count := buffer.size // buffer.stride()):
        yield f"{buffer.name}: {counted(buffer.size, 'byte')}"
    else:
        yield f"{buffer.name}: {count} of {buffer.element}, {counted(buffer.size, 'byte')}"
        known = [range(count)] if buffer.known is None else buffer.known
        runs = [Run(buffer.address + it.start * buffer.stride(), it.start, len(it)) for it in known]
        if runs:
            yield from summary_lines(buffer.element, runs, "[{}]".format)
        if buffer.missing():
            yield f"{counted(buffer.missing(), 'element')} unavailable"


class Pixels:
    def __init__(self, image: Image, frame: gdb.Frame) -> None:
        self._image = image
        self._type = find_type(image.pixel, frame.block())

    def title(self) -> str:
        image = self._image
        return f"{image.name}: {image.kind}, {'x'.join(map(str, image.sizes))}, {image.format}"

    def _rows(self) -> Iterator[tuple[int, ...]]:
        """The coordinates after X."""
        return (it[::-1] for it in product(*map(range, self._image.sizes[:0:-1])))

    def _address(self, coordinates: tuple[int, ...]) -> int:
        steps = [self._type.sizeof, *self._image.pitches]
        return self._image.address + sum(at * step for at, step in zip(coordinates, steps))

    def _place(self, number: int) -> str:
        coordinates = []
        for size in self._image.sizes:
            number, at = divmod(number, size)
            coordinates.append(str(at))
        return f"({', '.join(coordinates)})"

    def summary_lines(self) -> Iterator[str]:
        width, rows = self._image.sizes[0], enumerate(self._rows())
        runs = [Run(self._address((0, *row)), at * width, width) for at, row in rows]
        return summary_lines(self._type, runs, self._place)

    def pixel(self, coordinates: tuple[int, ...]) -> str:
        pointer = gdb.Value(self._address(coordinates)).cast(self._type.pointer())
        value = pointer.dereference()
        return str(int(value)) if self._type.sizeof == 1 else show(value)

    def row_lines(self) -> Iterator[str]:
        width, left = self._image.sizes[0], gdb.parameter("print elements") or float("inf")
        assert isinstance(left, (int, float))
        for row in self._rows():
            if left <= 0:
                yield "..."
                return
            shown = [self.pixel((x, *row)) for x in range(int(min(width, left)))]
            label = ", ".join(f"{name} = {at}" for name, at in zip("yz", row))
            rest = "..." if len(shown) < width else ""
            yield f"{label}{label and ': '}{{{', '.join(shown)}{rest}}}"
            left -= width


class BufferCommands:
    def __init__(self, view: KernelView) -> None:
        self._view = view

    def install(self) -> None:
        Command("info buffers", self._buffers, BUFFERS_HELP, gdb.COMMAND_DATA, gdb.COMPLETE_SYMBOL)
        Command("info image", self._image, IMAGE_HELP, gdb.COMMAND_DATA, gdb.COMPLETE_SYMBOL)
        Command("save buffer", self._save, SAVE_HELP, gdb.COMMAND_DATA, gdb.COMPLETE_FILENAME)

    def _named(self, names: list[str]) -> list[Argument]:
        current(self._view)
        arguments = {it.name: it for it in self._view.arguments()}
        for name in names:
            if name not in arguments:
                raise gdb.GdbError(f'The kernel has no argument "{name}".')
        return [arguments[it] for it in names or arguments]

    def _lines(self, argument: Argument) -> Iterator[str]:
        if isinstance(argument, Buffer):
            yield from buffer_lines(argument)
        elif isinstance(argument, Image):
            pixels = Pixels(argument, gdb.newest_frame())
            yield pixels.title()
            yield from pixels.summary_lines() if argument.address else [UNREADABLE]
        elif isinstance(argument, Sampler):
            yield f"{argument.name}: {argument.settings}"
        else:
            yield f"{argument.name} = {show(argument.value)}"

    def _buffers(self, names: str) -> None:
        arguments = self._named(names.split())
        for argument in arguments:
            gdb.write("\n  ".join(self._lines(argument)) + "\n")
        if not arguments:
            gdb.write("No arguments.\n")

    def _save(self, argument: str) -> None:
        name, _, file = argument.partition(" ")
        if not file.strip():
            raise gdb.GdbError("Usage: save buffer NAME FILE")
        (buffer,) = self._named([name])
        if not isinstance(buffer, Buffer):
            raise gdb.GdbError(f'"{name}" is no buffer.')
        path = Path(file.strip()).expanduser()
        source = Path(gdb.newest_frame().find_sal().symtab.filename)
        if path.exists() and (path.suffix == ".cl" or path.resolve() == source.resolve()):
            raise gdb.GdbError(f"{path} is a kernel's source, and is not replaced.")
        save(buffer, str(path))

    def _image(self, argument: str) -> None:
        found = re.fullmatch(r"(\w+)[\s,]*(.*)", argument)
        if not found:
            raise gdb.GdbError("Usage: info image NAME [X[, Y[, Z]]]")
        (image,) = self._named([found[1]])
        if not isinstance(image, Image):
            raise gdb.GdbError(f'"{found[1]}" is no image of which cldbg knows the format.')
        pixels = Pixels(image, gdb.newest_frame())
        if not image.address:
            raise gdb.GdbError(f"{pixels.title()}; {UNREADABLE}.")
        if not found[2]:
            gdb.write("\n  ".join([pixels.title(), *pixels.row_lines()]) + "\n")
            return
        coordinates = self._coordinates(found[2])
        if len(coordinates) != len(image.sizes):
            raise gdb.GdbError(
                f"{pixels.title()}; it takes {counted(len(image.sizes), 'coordinate')}."
            )
        place = ", ".join(map(str, coordinates))
        if not all(0 <= at < size for at, size in zip(coordinates, image.sizes)):
            raise gdb.GdbError(f"({place}) is outside {pixels.title()}.")
        gdb.write(f"{image.name}({place}) = {pixels.pixel(coordinates)}\n")

    def _coordinates(self, text: str) -> tuple[int, ...]:
        """Each expression is a number, or a vector of them."""
        scope, numbers = kernel_scope(self._view), []
        for value in (evaluate(it, scope) for it in split_arguments(text)):
            lanes = range(length_of(value.type)) if is_array(value.type) else ()
            numbers += [element_of(value, at) for at in lanes] or [value]
        return tuple(map(int, numbers))
