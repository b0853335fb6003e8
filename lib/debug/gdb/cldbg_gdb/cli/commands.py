"""The work-item command, its subcommands, and $global_id and its kin."""

from __future__ import annotations

import re
from itertools import groupby

import gdb

from ..core.evaluator import type_of
from ..core.variables import Unavailable
from ..core.view import KernelView, Member, selected_scope
from ..core.work_items import Id, WorkItem, format_id, parse_id
from .views import show

ID_FUNCTIONS = ("global_id", "local_id", "group_id", "local_size", "global_size")


def read_id(text: str) -> Id:
    work_item = parse_id(text)
    if not work_item:
        raise gdb.GdbError(f'"{text}" is not a global id X[,Y[,Z]]. Try "help work-item".')
    return work_item


def current(view: KernelView) -> WorkItem:
    work_item = view.work_item()
    if not work_item:
        raise gdb.GdbError("The selected thread is not in a known work-item.")
    return work_item


class WorkItemCommand(gdb.Command):
    """Show or choose the work-item.
    Usage: work-item            show the global, local and group id
           work-item X[,Y[,Z]]  choose one by its global id, and run on to this line in it
           work-item any        let breakpoints stop in every work-item
    Breakpoints stop only in the chosen work-item. Steps stay with the current one."""

    def __init__(self, view: KernelView) -> None:
        super().__init__("work-item", gdb.COMMAND_RUNNING, gdb.COMPLETE_COMMAND, True)
        self._view = view

    def invoke(self, argument: str, from_tty: bool) -> None:
        self.dont_repeat()
        if not argument:
            self._show()
            return
        chosen = None if argument == "any" else read_id(argument)
        if not self._view.choose(chosen):
            self._show()

    def _show(self) -> None:
        here, chosen = self._view.work_item(), self._view.chosen
        if here:
            whole = format_id(here.global_size[: here.dimensions])
            group = format_id(here.local_size[: here.dimensions])
            gdb.write(f"Work-item {here}; global size {whole}, local size {group}.\n")
        if not here or chosen != here.global_id:
            which = f"work-item {format_id(chosen)}" if chosen else "any work-item"
            gdb.write(f"Breakpoints stop in {which}.\n")


class GroupCommand(gdb.Command):
    """Show an expression for each work-item of the current group.
    Usage: work-item group EXPRESSION
    Work-items take turns between barriers, so each comes with the last line that it began."""

    def __init__(self, view: KernelView) -> None:
        super().__init__("work-item group", gdb.COMMAND_DATA, gdb.COMPLETE_EXPRESSION)
        self._view = view

    def invoke(self, argument: str, from_tty: bool) -> None:
        here, scope = current(self._view), selected_scope(self._view)
        if not argument or not scope:
            raise gdb.GdbError("Usage: work-item group EXPRESSION, in a kernel's frame")
        type_of(argument, scope)
        if re.search(r"\$(global|local)_id\b", argument):
            raise gdb.GdbError(
                "$global_id and $local_id mean the current work-item only. Use get_global_id."
            )
        for text in group_table(self._view.group(argument), here):
            gdb.write(text + "\n")


def group_table(members: list[Member], here: WorkItem) -> list[str]:
    """Neighbours that show the same share a line. A star marks the current work-item."""
    lines = []
    for (is_current, text), run in groupby(
        members, lambda it: (it.work_item == here, state_of(it))
    ):
        ids = [format_id(it.work_item.global_id, here.dimensions) for it in run]
        label = ids[0] if len(ids) == 1 else f"{ids[0]} to {ids[-1]}"
        lines.append(f"{'*' if is_current else ' '} {label:<8} {text}")
    return lines


def state_of(member: Member) -> str:
    if member.line is None or member.value is None:
        return "<not started>"
    return f"line {member.line:<4} {show(member.value)}"


class IdFunction(gdb.Function):
    def __init__(self, name: str, view: KernelView) -> None:
        self.__doc__ = f"${name}(D) is what get_{name}(D) returns in the current work-item."
        super().__init__(name)
        self._name = name
        self._view = view

    def invoke(self, *dimension: gdb.Value) -> int:
        if len(dimension) != 1 or not 0 <= int(dimension[0]) <= 2:
            raise gdb.GdbError(f"${self._name} takes one dimension: 0, 1 or 2.")
        return int(getattr(current(self._view), self._name)[int(dimension[0])])


class VariableFunction(gdb.Function):
    """$var("NAME") is the current work-item's variable NAME, wherever gdb takes an expression."""

    def __init__(self, view: KernelView) -> None:
        super().__init__("var")
        self._view = view

    def invoke(self, *name: gdb.Value) -> gdb.Value:
        if len(name) != 1:
            raise gdb.GdbError('Usage: $var("NAME")')
        scope = selected_scope(self._view)
        value = scope.variable(name[0].string()) if scope else None
        if value is None:
            raise Unavailable(name[0].string(), "no variable of this frame")
        return value


def install(view: KernelView) -> None:
    WorkItemCommand(view)
    GroupCommand(view)
    for name in ID_FUNCTIONS:
        IdFunction(name, view)
    VariableFunction(view)
