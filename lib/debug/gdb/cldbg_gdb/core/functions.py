"""The convenience functions through which gdb's own expressions reach the evaluator."""

from __future__ import annotations

from functools import partial

import gdb

from ..additions import Function
from .evaluator import Refusal, Scope, evaluate
from .types import from_bytes, to_bytes
from .variables import Unavailable
from .view import KernelView, current, kernel_scope

_watched: dict[str, gdb.Value] = {}


def watched_place(text: str, value: gdb.Value) -> str:
    """An expression that means where VALUE lies in every frame, and shows the user's TEXT."""
    if value.address is None:
        raise Refusal("Attempt to take address of value not located in memory.")
    label = text.strip().replace("\\", "").replace('"', "'")
    while label in _watched and _watched[label] != value.address:
        label += " "
    _watched[label] = value.address
    return f'*$at("{label}")'


def _as_array(value: gdb.Value) -> gdb.Value:
    """lib/debug/skeleton/macros.hpp says why."""
    if value.type.strip_typedefs().code == gdb.TYPE_CODE_VOID:
        value = gdb.Value(0)
    return from_bytes(to_bytes(value), value.type.array(0))


def _refuse_cast() -> int:
    raise Refusal(
        'gdb would not convert to that type as OpenCL C does. Write $opencl("EXPRESSION").'
    )


def install(view: KernelView) -> None:
    def scope() -> Scope:
        return kernel_scope(view)

    def variable(name: gdb.Value) -> gdb.Value:
        value = scope().variable(name.string())
        if value is None:
            raise Unavailable(name.string(), "no variable of this frame")
        return value

    def id_part(name: str, dimension: gdb.Value) -> int:
        if not 0 <= int(dimension) <= 2:
            raise Refusal(f"${name} takes one dimension: 0, 1 or 2.")
        return int(getattr(current(view), name)[int(dimension)])

    def call(name: gdb.Value, *arguments: gdb.Value) -> gdb.Value:
        for at, argument in enumerate(arguments):
            is_array = argument.type.strip_typedefs().code == gdb.TYPE_CODE_ARRAY
            passed = argument[0].address if is_array else argument
            gdb.set_convenience_variable(f"_cldbg_argument{at}", passed)
        listed = ", ".join(f"$_cldbg_argument{at}" for at in range(len(arguments)))
        return _as_array(evaluate(f"{name.string()}({listed})", scope()))

    for name in ("global_id", "local_id", "group_id", "local_size", "global_size"):
        help_text = f"${name}(D) is what get_{name}(D) returns in the current work-item."
        Function(name, partial(id_part, name), help_text)
    Function("var", variable, '$var("NAME") is that variable of the current work-item.')
    Function(
        "opencl",
        lambda text: evaluate(text.string(), scope()),
        '$opencl("EXPRESSION") is its value in OpenCL C, wherever gdb takes an expression.',
    )
    Function(
        "at",
        lambda text: _watched[text.string()],
        '$at("EXPRESSION") is where it lay when "watch" was given it.',
    )
    Function("_cl_no_cast", _refuse_cast, "A cast to a vector in gdb's own expressions calls this.")
    Function("_cl", call, "A kernel's calls in gdb's own expressions become calls of this.")
    Function(
        "_cl_macro",
        lambda name: _as_array(evaluate(name.string(), scope())),
        "A macro of OpenCL C in gdb's own expressions becomes a call of this.",
    )
