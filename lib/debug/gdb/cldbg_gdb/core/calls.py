"""Calling the program's functions of scalars and pointers."""

from __future__ import annotations

import contextlib
from typing import Iterator

import gdb

from ..api import output_of
from .scope import Refusal
from .types import SCALARS, scalar_name


def _spelling_in_c(kind: gdb.Type) -> str:
    code = kind.strip_typedefs().code
    if code == gdb.TYPE_CODE_VOID:
        return "void"
    if code == gdb.TYPE_CODE_PTR:
        return "void *"
    name = scalar_name(kind)
    return SCALARS["uchar" if name == "bool" else name][1]


def parameter_types(function: gdb.Type) -> list[gdb.Type]:
    if function.code != gdb.TYPE_CODE_FUNC:
        raise Refusal("What is called is not a function.")
    return [field.type for field in function.fields() if field.type]


def _unwinding_setting() -> str:
    try:
        gdb.parameter("unwind-on-signal")
    except RuntimeError:
        return "unwindonsignal"
    return "unwind-on-signal"


@contextlib.contextmanager
def undone_by_signals() -> Iterator[None]:
    """After a crash in a call, gdb goes back to the stop."""
    setting = _unwinding_setting()
    before = "on" if gdb.parameter(setting) else "off"
    output_of(f"set {setting} on")
    try:
        yield
    except gdb.error:
        output_of("frame")  # Or "list" and "break LINE" would start from the place of the crash.
        raise
    finally:
        output_of(f"set {setting} {before}")


def call(address: int, function: gdb.Type, arguments: list[gdb.Value]) -> gdb.Value:
    """Unless the call has a prototype, gdb passes a float as a double."""
    parameters, result = parameter_types(function), function.target()
    if len(arguments) != len(parameters):
        raise Refusal("Too few arguments in function call.")
    listed = ", ".join(map(_spelling_in_c, parameters)) or "void"
    pointer = gdb.parse_and_eval(f"({_spelling_in_c(result)} (*)({listed})) {address}")
    return pointer.dereference()(*arguments).cast(result)
