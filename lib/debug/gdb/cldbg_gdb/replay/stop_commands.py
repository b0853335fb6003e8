"""Breakpoints and watchpoints are gdb's own in a replay, but their conditions are OpenCL C."""

from __future__ import annotations

import contextlib
from functools import partial
from typing import Any

import gdb

from ..api import execute, selected_frame, untyped
from ..cli.builtins import Command, builtin, replace, run_builtin
from ..core.evaluator import Refusal, Scope, bind, evaluate, holds, type_of
from ..core.expressions import split_options
from ..core.locations import split_condition
from ..core.view import KernelView
from . import stub

BACKWARDS = {
    "until": "Go back to a line above this one, or to a place in this frame: out of a loop.",
    "advance": "Go back to a place, in any frame.",
}


class Holds(gdb.Function):
    """$holds("CONDITION") tells whether a condition in OpenCL C is true in the selected frame.

    Where the device has tested the condition, the answer is the device's.
    """

    def __init__(self, view: KernelView) -> None:
        super().__init__("holds")
        self._view = view
        self.has_failed = False

    def invoke(self, *words: gdb.Value) -> int:
        frame = selected_frame()
        scope = self._view.scope(frame) if frame else None
        if len(words) != 1 or not scope:
            raise gdb.GdbError('Usage, in a kernel: $holds("CONDITION")')
        tested = stub.ask("holds", words[0].string())
        if frame == gdb.newest_frame() and (tested.has("true") or tested.has("false")):
            return int(tested.has("true"))
        try:
            return int(holds(words[0].string(), scope))
        except gdb.GdbError:
            self.has_failed = True
            raise


def for_gdb(condition: str) -> str:
    if not condition.strip() or condition.startswith("$holds("):
        return condition
    escaped = condition.strip().replace("\\", "\\\\").replace('"', '\\"').replace("\n", " ")
    return f'$holds("{escaped}")'


def watch(command: str, argument: str, scope: Scope) -> None:
    if command != "watch":
        raise Refusal('A recording has only the writes, so use "watch".')
    expression, condition = split_condition(split_options(argument)[1])
    if condition:
        type_of(condition, scope)
    test = f" if {for_gdb(condition)}" if condition else ""
    run_builtin("watch", f"-location {_object_named(expression, scope)}{test}")


def _object_named(expression: str, scope: Scope) -> str:
    """The user's own words, which gdb repeats at each stop, if gdb gives them the same meaning."""
    value = evaluate(expression, scope)
    if value.address is None:
        raise Refusal("A replay can watch only what lies in memory, such as a variable.")
    with contextlib.suppress(gdb.error):
        own = gdb.parse_and_eval(expression)
        if own.address == value.address and own.type.sizeof == value.type.sizeof:
            return expression
    return bind(expression, scope)


def _go_backwards(command: str, argument: str, from_tty: bool) -> None:
    execute(f"with exec-direction reverse -- {command} {argument}")


def _until(argument: str, from_tty: bool) -> None:
    """Backwards, gdb's own would leave the function."""
    if gdb.parameter("exec-direction") == "reverse" and not argument:
        above = stub.ask("line-above")
        execute(builtin("until", f"*{int(above.text('pc')):#x}") if above.has("pc") else "next")
    else:
        run_builtin("until", argument, from_tty)


def _break(command: str, argument: str, from_tty: bool) -> None:
    place, condition = split_condition(f". {argument}")
    run_builtin(
        command, f"{place[1:]} if {for_gdb(condition)}" if condition else argument, from_tty
    )


def _condition(argument: str, from_tty: bool) -> None:
    number, _, condition = argument.replace("-force ", "", 1).strip().partition(" ")
    run_builtin("condition", f"{number} {for_gdb(condition)}", from_tty)


def _on_change(changed: Any, is_deleted: bool = False) -> None:
    """The stub cannot test a condition, so it then leaves a write of the same value to gdb."""
    if changed.type == gdb.BP_BREAKPOINT or not untyped.selected_inferior().connection:
        return
    kept = [it for it in gdb.breakpoints() if not (is_deleted and it == changed)]
    is_tested = any(it.condition or it.ignore_count for it in kept if it.type != gdb.BP_BREAKPOINT)
    stub.ask("every-write", int(not is_tested))


def _refuse(reason: str, argument: str, from_tty: bool) -> None:
    raise gdb.GdbError(f"A replay shows what the device did, so {reason}.")


def install() -> None:
    for name in ("break", "tbreak"):
        replace(name, partial(_break, name), gdb.COMMAND_BREAKPOINTS, gdb.COMPLETE_LOCATION)
    replace("condition", _condition, gdb.COMMAND_BREAKPOINTS)
    replace("until", _until, gdb.COMMAND_RUNNING, gdb.COMPLETE_LOCATION)
    for name, help_text in BACKWARDS.items():
        action = partial(_go_backwards, name)
        Command(f"reverse-{name}", action, help_text, gdb.COMMAND_RUNNING, gdb.COMPLETE_LOCATION)
    for name in ("jump", "return", "signal"):
        replace(name, partial(_refuse, "its course cannot be changed"), gdb.COMMAND_RUNNING)
    gdb.events.breakpoint_created.connect(_on_change)
    gdb.events.breakpoint_modified.connect(_on_change)
    gdb.events.breakpoint_deleted.connect(partial(_on_change, is_deleted=True))
