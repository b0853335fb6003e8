"""Pretty-printers for a kernel's values."""

from __future__ import annotations

from typing import Iterator

import gdb

from ..api import untyped
from ..core.process import Process
from ..core.templates import with_real_type
from ..core.types import detached, element_of, is_skeletons_vector, length_of, number_name
from ..core.variables import Unavailable


class Vector:
    """gdb would show all the selectors of a skeleton's vector, and a uchar4 as a string."""

    def __init__(self, vector: gdb.Value) -> None:
        self._vector = vector

    def display_hint(self) -> str:
        return "array"

    def children(self) -> Iterator[tuple[str, gdb.Value | int]]:
        # With a format, gdb shows bytes as numbers by itself, and needs to know their size.
        has_format = hasattr(gdb, "print_options") and untyped.print_options().get("format")
        as_numbers = "char" in number_name(self._vector.type) and not has_format
        is_readable = self._vector.is_lazy or is_skeletons_vector(self._vector.type)
        vector = self._vector if is_readable else detached(self._vector)
        for at in range(length_of(vector.type)):
            lane = element_of(vector, at)
            yield f"[{at}]", int(lane) if as_numbers and not lane.is_lazy else lane


class Text:
    """A text that stands for a value, without quotes."""

    def __init__(self, text: str) -> None:
        self._text = text

    def to_string(self) -> str:
        return self._text


def printer_for(value: gdb.Value) -> Vector | Text | None:
    kind = value.type.strip_typedefs()
    if is_skeletons_vector(kind):
        return Vector(value)
    if kind.code == gdb.TYPE_CODE_STRUCT and not kind.sizeof and (kind.tag or "").endswith("_t"):
        return Text(f"<an opaque {kind.tag}>")
    if kind.code != gdb.TYPE_CODE_ARRAY:
        return None
    if (
        value.address is None
        and str(value.type).startswith("char [")
        and not value.is_optimized_out
    ):
        text = value.string(errors="replace")
        return Text(text) if "<unavailable: " in text else None
    # The type of a register's bytes has no name.
    is_bytes = value.type.name and "char" in number_name(kind)
    return Vector(value) if is_bytes and not value.is_optimized_out else None


def template_printer(process: Process, value: gdb.Value) -> Text | None:
    try:
        real = with_real_type(process, value)
    except Unavailable as failure:
        return Text(f"<{failure.cause}>")
    return None if real is value else Text(str(real))


def install() -> None:
    untyped.pretty_printers.append(printer_for)
