"""print, and how vectors of bytes are shown."""

from __future__ import annotations

import re
from typing import Callable, Iterator

import gdb

from ..api import execute, untyped
from ..core.evaluator import Scope, bind
from ..core.expressions import split_options
from ..core.types import detached, length_of, number_name


class Print(gdb.Command):
    """Print the value of an expression.
    Usage: print [[OPTION]... --] [/FMT] [EXP]
    In a kernel, EXP is OpenCL C, and its variables are those of the current work-item.
    "help call" and "help x" give the options and formats."""

    def __init__(self, scope_of: Callable[[], Scope | None]) -> None:
        super().__init__("print", gdb.COMMAND_DATA, gdb.COMPLETE_EXPRESSION)
        self._scope_of = scope_of

    def invoke(self, argument: str, from_tty: bool) -> None:
        options, expression = split_options(argument)
        scope = self._scope_of()
        if scope and expression.strip():
            expression = " " + bind(expression, scope)
        # "call" is gdb's own "print" under another name, but for a result of type void.
        if is_unset_convenience_variable(expression):
            gdb.write("void\n")
        else:
            execute(f"call {options}{expression}")


def is_unset_convenience_variable(expression: str) -> bool:
    if not re.fullmatch(r"\s*\$[A-Za-z_]\w*\s*", expression):
        return False
    return gdb.parse_and_eval(expression).type.code == gdb.TYPE_CODE_VOID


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


def install(scope_of: Callable[[], Scope | None]) -> None:
    Print(scope_of)
    untyped.pretty_printers.append(byte_vector_printer)
