"""The convenience functions through which gdb's own expressions reach the evaluator."""

from __future__ import annotations

from typing import Callable

import gdb

from .evaluator import Refusal, Scope, evaluate
from .types import from_bytes, to_bytes
from .view import KernelView, selected_scope

_watched: dict[str, gdb.Value] = {}


class Function(gdb.Function):
    def __init__(self, name: str, action: Callable[..., gdb.Value | int], help_text: str) -> None:
        self.__doc__ = help_text
        super().__init__(name)
        self._name = name
        self._action = action

    def invoke(self, *arguments: gdb.Value) -> gdb.Value | int:
        try:
            return self._action(*arguments)
        except gdb.error as failure:
            raise Refusal(str(failure)) from None
        except TypeError:
            raise Refusal(f'Try "help function {self._name}".') from None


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
        found = selected_scope(view)
        if not found:
            raise Refusal("The selected frame is not a kernel's.")
        return found

    def call(name: gdb.Value, *arguments: gdb.Value) -> gdb.Value:
        for at, argument in enumerate(arguments):
            is_array = argument.type.strip_typedefs().code == gdb.TYPE_CODE_ARRAY
            passed = argument[0].address if is_array else argument
            gdb.set_convenience_variable(f"_cldbg_argument{at}", passed)
        listed = ", ".join(f"$_cldbg_argument{at}" for at in range(len(arguments)))
        return _as_array(evaluate(f"{name.string()}({listed})", scope()))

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
