"""In a kernel, a breakpoint's condition is OpenCL C, and so gdb is given $holds("CONDITION")."""

from __future__ import annotations

import re
from typing import Callable

import gdb

from ..additions import Function
from ..api import frames_from, function_block_at, is_in_skeleton, symbols_in
from .breakpoints import spots, user_breakpoints
from .evaluator import Scope
from .expressions import quoted
from .view import KernelView, selected_scope

HELP = """$holds("CONDITION") tells whether a condition in OpenCL C is true in the selected frame.
Where the device has tested the condition, the answer is the device's.
$holds("CONDITION", ADDRESS) takes its names from that place, as a watchpoint's condition needs."""
_WRAPPED = re.compile(r'\$holds\("((?:\\.|[^"\\])*)"\)')


def for_gdb(condition: str) -> str:
    condition = condition.strip()
    return (
        condition
        if not condition or _WRAPPED.fullmatch(condition)
        else f"$holds({quoted(condition)})"
    )


def condition_of(breakpoint: gdb.Breakpoint) -> str:
    """As the user wrote it."""
    condition = breakpoint.condition or ""
    found = _WRAPPED.fullmatch(condition)
    return re.sub(r"\\(.)", r"\1", found[1]) if found else condition


def scope_at(view: KernelView, address: int) -> Scope | None:
    """With the names and the macros of ADDRESS, and the values in its function's frame."""
    block, whole = gdb.block_for_pc(address), function_block_at(address)
    frames = (
        it
        for it in frames_from(gdb.newest_frame())
        if whole and whole.start <= int(it.pc()) < whole.end
    )
    frame = next(frames, None)
    scope = view.scope(frame) if frame else selected_scope(view)
    if scope:
        scope.can_call = False  # GDB 13 hangs in a call while it tests a watchpoint.
    if scope and block:
        scope.block, scope.line = block, gdb.find_pc_line(address).line
        scope.undeclared = "hidden or out of scope at this point"
    while scope and block and not frame and not block.is_static:
        scope.gone |= {it.name for it in symbols_in(block)}
        block = block.superblock
    return scope


class Holds:
    def __init__(self, view: KernelView, test: Callable[[str, Scope], bool]) -> None:
        def holds(condition: gdb.Value, address: gdb.Value | None = None) -> int:
            text = condition.string()
            scope = selected_scope(view) if address is None else scope_at(view, int(address))
            return int(test(text, scope) if scope else bool(gdb.parse_and_eval(text)))

        Function("holds", holds, HELP)
        # GDB 13 would disable a pending breakpoint whose condition has changed.
        self._waiting: dict[int, str] = {}

    def give(self, breakpoint: gdb.Breakpoint, condition: str) -> None:
        """gdb need not understand the condition."""
        if condition:
            self._waiting[breakpoint.number] = condition

    def take_over(self) -> None:
        """Before the program runs on, from the conditions that gdb would test as C."""
        for it in user_breakpoints():
            if it.pending:
                continue
            if it.number in self._waiting:
                it.condition = for_gdb(self._waiting.pop(it.number))
            is_bare = it.condition and it.condition != for_gdb(it.condition)
            if is_bare and any(is_in_skeleton(spot.address) for spot in spots(it.number)):
                it.condition = for_gdb(it.condition or "")
