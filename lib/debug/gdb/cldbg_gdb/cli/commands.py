"""The commands "work-item" and "work-item group"."""

from __future__ import annotations

import re
from functools import partial
from itertools import groupby

import gdb

from ..additions import Command
from ..core.evaluator import type_of
from ..core.view import KernelView, Member, current, selected_scope
from ..core.work_items import Id, WorkItem, format_id, parse_id
from .views import show

HELP = """Show or choose the work-item.
Usage: work-item            show the global, local and group id
       work-item X[,Y[,Z]]  choose one by its global id, and run on to this line in it
       work-item any        let breakpoints stop in every work-item
Breakpoints stop only in the chosen work-item. Steps stay with the current one."""
GROUP_HELP = """Show an expression for each work-item of the current group.
Usage: work-item group EXPRESSION
Work-items take turns between barriers, so each comes with the last line that it began."""


def read_id(text: str) -> Id:
    work_item = parse_id(text)
    if not work_item:
        raise gdb.GdbError(f'"{text}" is not a global id X[,Y[,Z]]. Try "help work-item".')
    return work_item


def choose(view: KernelView, argument: str) -> None:
    if argument and view.choose(None if argument == "any" else read_id(argument)):
        return
    here, chosen = view.work_item(), view.chosen
    if here:
        whole = format_id(here.global_size[: here.dimensions])
        group = format_id(here.local_size[: here.dimensions])
        gdb.write(f"Work-item {here}; global size {whole}, local size {group}.\n")
    if not here or chosen != here.global_id:
        which = f"work-item {format_id(chosen)}" if chosen else "any work-item"
        gdb.write(f"Breakpoints stop in {which}.\n")


def show_group(view: KernelView, argument: str) -> None:
    here, scope = current(view), selected_scope(view)
    if not argument or not scope:
        raise gdb.GdbError("Usage: work-item group EXPRESSION, in a kernel's frame")
    type_of(argument, scope)
    if re.search(r"\$(global|local)_id\b", argument):
        raise gdb.GdbError(
            "$global_id and $local_id mean the current work-item only. Use get_global_id."
        )
    for text in group_table(view.group(argument), here):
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


def install(view: KernelView) -> None:
    action = partial(choose, view)
    Command("work-item", action, HELP, gdb.COMMAND_RUNNING, gdb.COMPLETE_COMMAND, is_prefix=True)
    Command("work-item group", partial(show_group, view), GROUP_HELP)
