"""Expressions, with the meaning that they have in the kernel. lib/opencl/clc computes them."""

from __future__ import annotations

import ctypes
from itertools import cycle
from pathlib import Path

import gdb

from .requests import Requests
from .scope import Access, Refusal, Scope

__all__ = ["Access", "Refusal", "Scope", "bind", "evaluate", "holds", "library", "load", "type_of"]

_Ask = ctypes.CFUNCTYPE(ctypes.c_void_p, ctypes.c_char_p)
_libraries: list[ctypes.PyDLL] = []
_bound_names = cycle(f"_cldbg_{number}" for number in range(64))


def load(tools_folder: Path) -> None:
    _libraries[:] = [ctypes.PyDLL(str(tools_folder / "cldbg-evaluator.so"))]
    library().cldbg_evaluate.restype = None


def library() -> ctypes.PyDLL:
    return _libraries[0]


def _run(goal: str, text: str, scope: Scope) -> Requests:
    requests = Requests(scope)
    failures: list[BaseException] = []
    answer = ctypes.create_string_buffer(0)

    def ask(request: bytes) -> int | None:
        nonlocal answer
        try:
            reply = requests.answer(*request.decode(errors="replace").split("\n"))
            answer = ctypes.create_string_buffer(reply.encode())
        except BaseException as failure:  # noqa: BLE001 (none can pass through the library)
            failures.append(failure)
            return None
        return ctypes.addressof(answer)

    library().cldbg_evaluate(goal.encode(), text.encode(errors="replace"), _Ask(ask))
    if failures and isinstance(failures[0], gdb.error):
        raise Refusal(str(failures[0])) from None
    if failures:
        raise failures[0]
    return requests


def evaluate(text: str, scope: Scope) -> gdb.Value:
    """An lvalue in memory has not been read yet."""
    return _run("value", text, scope).result_value()


def type_of(text: str, scope: Scope) -> gdb.Type:
    """It writes nothing, and calls no function of the program."""
    return _run("type", text, scope).result_type()


def holds(text: str, scope: Scope) -> bool:
    return _run("condition", text, scope).is_true


def bind(text: str, scope: Scope) -> str:
    """An expression for the value that gdb's own commands cannot get wrong. An lvalue stays one."""
    value, name = evaluate(text, scope), next(_bound_names)
    address = value.address if value.is_lazy else None
    try:
        gdb.set_convenience_variable(name, value if address is None else address)
    except gdb.error as failure:
        raise Refusal(str(failure)) from None
    return f"${name}" if address is None else f"(*${name})"
