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
def undisturbed() -> Iterator[None]:
    """A call must not stop halfway: no marker would tell where its variables lie."""
    held = [it for it in gdb.breakpoints() if it.visible and it.enabled]
    setting = _unwinding_setting()
    before = "on" if gdb.parameter(setting) else "off"
    for breakpoint in held:
        breakpoint.enabled = False
    output_of(f"set {setting} on")
    try:
        yield
    finally:
        output_of(f"set {setting} {before}")
        for breakpoint in held:
            breakpoint.enabled = True


def call(function: gdb.Value, arguments: list[gdb.Value]) -> gdb.Value:
    """Unless the call has a prototype, gdb passes a float as a double."""
    parameters, result = parameter_types(function.type), function.type.target()
    if len(arguments) != len(parameters):
        raise Refusal("Too few arguments in function call.")
    listed = ", ".join(map(_spelling_in_c, parameters)) or "void"
    pointer = gdb.parse_and_eval(
        f"({_spelling_in_c(result)} (*)({listed})) {int(function.address)}"
    )
    return pointer.dereference()(*arguments).cast(result)
