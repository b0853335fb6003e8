"""Watchpoints, conditions and going backwards in a replay."""

from __future__ import annotations

from functools import partial
from typing import Any

import gdb

from ..additions import Command, actions, define_hook
from ..api import execute, untyped
from ..core.evaluator import Refusal, Scope, evaluate, holds, type_of
from ..core.expressions import split_options
from ..core.functions import watched_place
from ..core.holds import for_gdb
from ..core.locations import split_condition
from . import stub

BACKWARDS = {
    "until": "Go back to a line above this one, or to a place in this frame: out of a loop.",
    "advance": "Go back to a place, in any frame.",
}


class Conditions:
    def __init__(self) -> None:
        self.has_failed = False

    def holds(self, condition: str, scope: Scope) -> bool:
        tested = stub.ask("holds", condition)
        if scope.frame == gdb.newest_frame() and (tested.has("true") or tested.has("false")):
            return tested.has("true")
        try:
            return holds(condition, scope)
        except gdb.GdbError:
            self.has_failed = True
            raise


def watch(kind: int, argument: str, scope: Scope) -> None:
    if kind != gdb.WP_WRITE:
        raise Refusal('A recording has only the writes, so use "watch".')
    expression, condition = split_condition(split_options(argument)[1])
    if condition:
        type_of(condition, scope)
    value = evaluate(expression, scope)
    if value.address is None:
        raise Refusal("A replay can watch only what lies in memory, such as a variable.")
    test = f" if {for_gdb(condition)}" if condition else ""
    untyped.Breakpoint(watched_place(expression, value) + test, gdb.BP_WATCHPOINT, kind)


class Backwards:
    """gdb's own "until" without a place would leave the function."""

    def __init__(self) -> None:
        self._is_under_way = False

    def go(self, command: str, place: str) -> None:
        if command == "until" and not place:
            above = stub.ask("line-above")
            command = f"until *{int(above.text('pc')):#x}" if above.has("pc") else "next"
        self._is_under_way = True
        try:
            execute(f"with exec-direction reverse -- {command} {place}")
        finally:
            self._is_under_way = False

    def check_until(self, _: str) -> None:
        if gdb.parameter("exec-direction") == "reverse" and not self._is_under_way:
            raise gdb.GdbError('Backwards, use "reverse-until".')


def _on_change(changed: Any, is_deleted: bool = False) -> None:
    """The stub cannot test a condition, so it then leaves a write of the same value to gdb."""
    if not changed.expression or not untyped.selected_inferior().connection:
        return
    kept = [it for it in gdb.breakpoints() if not (is_deleted and it == changed)]
    is_tested = any(it.condition or it.ignore_count for it in kept if it.expression)
    stub.ask("every-write", int(not is_tested))


def _refuse(_: str) -> None:
    raise gdb.GdbError("A replay shows what the device did, so its course cannot be changed.")


def install() -> None:
    backwards = Backwards()
    for name, help_text in BACKWARDS.items():
        action = partial(backwards.go, name)
        Command(f"reverse-{name}", action, help_text, gdb.COMMAND_RUNNING, gdb.COMPLETE_LOCATION)
    actions.update(refuse=_refuse, until=backwards.check_until)
    define_hook("hook-until", "until")
    for name in ("jump", "return", "signal"):
        define_hook(f"hook-{name}", "refuse")
    gdb.events.breakpoint_created.connect(_on_change)
    gdb.events.breakpoint_modified.connect(_on_change)
    gdb.events.breakpoint_deleted.connect(partial(_on_change, is_deleted=True))
