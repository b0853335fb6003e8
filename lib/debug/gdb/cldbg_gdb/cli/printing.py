"""How vectors of bytes are shown."""

from __future__ import annotations

from typing import Iterator

import gdb

from ..api import untyped
from ..core.types import detached, length_of, number_name


class ByteVector:
    """A pretty-printer. gdb would show a uchar4 as a string."""

    def __init__(self, vector: gdb.Value) -> None:
        self._vector = vector

    def display_hint(self) -> str:
        return "array"

    def children(self) -> Iterator[tuple[str, gdb.Value | int]]:
        # With a format, gdb shows bytes as numbers by itself, and needs to know their size.
        has_format = hasattr(gdb, "print_options") and untyped.print_options().get("format")
        vector = self._vector if self._vector.is_lazy else detached(self._vector)
        for lane in range(length_of(vector.type)):
            yield f"[{lane}]", vector[lane] if has_format else int(vector[lane])


def byte_vector_printer(value: gdb.Value) -> ByteVector | None:
    kind = value.type.strip_typedefs()
    # The type of a register's bytes has no name.
    if kind.code != gdb.TYPE_CODE_ARRAY or not value.type.name or value.is_optimized_out:
        return None
    return ByteVector(value) if "char" in number_name(kind) else None


def install() -> None:
    untyped.pretty_printers.append(byte_vector_printer)
