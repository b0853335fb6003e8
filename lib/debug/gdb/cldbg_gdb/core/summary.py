"""The least and the greatest of many numbers in the program's memory, and their NaNs."""

from __future__ import annotations

import ctypes
from dataclasses import dataclass
from typing import Iterator, NamedTuple

import gdb

from .evaluator import library
from .types import is_array, length_of, scalar_name, target_of

PIECE_BYTES = 1 << 24


class Part(NamedTuple):
    """Adjacent scalars of one type in each element: all of a vector, or a struct's member."""

    path: str  # ".position", or empty for all of the element.
    scalar: str
    offset: int
    length: int


class Run(NamedTuple):
    """Adjacent elements."""

    address: int
    first: int  # The number of the one at that address.
    length: int


class Extreme(NamedTuple):
    text: str
    element: int  # The first that has it.

    def number(self) -> float:
        return int(self.text) if self.text.lstrip("-").isdigit() else float(self.text)


@dataclass
class Summary:
    least: Extreme | None = None  # None if all are NaNs.
    greatest: Extreme | None = None
    nan_count: int = 0
    first_nan: int = 0

    def add(self, part: Part, content: bytes, stride: int, first: int) -> None:
        """CONTENT has the elements from number FIRST on."""
        summarize = library().cldbg_summarize
        summarize.restype = ctypes.c_char_p
        sizes = map(ctypes.c_size_t, (len(content) // stride, stride, part.offset, part.length))
        nans, nan_at, *rest = summarize(part.scalar.encode(), content, *sizes).decode().split()
        if not self.nan_count:
            self.first_nan = first + int(nan_at)
        self.nan_count += int(nans)
        if rest:
            least, greatest = (Extreme(rest[at], first + int(rest[at + 1])) for at in (0, 2))
            self.least = min(self.least or least, least, key=Extreme.number)
            self.greatest = max(self.greatest or greatest, greatest, key=Extreme.number)


def parts_of(kind: gdb.Type, path: str = "", offset: int = 0) -> Iterator[Part]:
    """It leaves out what has no one order, such as a union."""
    kind = kind.strip_typedefs()
    if scalar := scalar_name(kind):
        yield Part(path, scalar, offset, 1)
    elif is_array(kind) and (scalar := scalar_name(target_of(kind))):
        yield Part(path, scalar, offset, length_of(kind))
    elif kind.code == gdb.TYPE_CODE_ARRAY:
        for at in range(length_of(kind)):
            yield from parts_of(kind.target(), f"{path}[{at}]", offset + at * kind.target().sizeof)
    elif kind.code == gdb.TYPE_CODE_STRUCT:
        for field in kind.fields():
            if field.type and not field.bitsize:
                name = f"{path}.{field.name}" if field.name else path
                yield from parts_of(field.type, name, offset + field.bitpos // 8)


def summarize(parts: list[Part], runs: list[Run], stride: int) -> list[Summary]:
    """Each element has STRIDE bytes."""
    summaries = [Summary() for _ in parts]
    most = max(PIECE_BYTES // stride, 1)
    for address, first, count in runs:
        for start in range(0, count, most):
            size = min(most, count - start) * stride
            content = bytes(gdb.selected_inferior().read_memory(address + start * stride, size))
            for part, summary in zip(parts, summaries):
                summary.add(part, content, stride, first + start)
    return summaries
