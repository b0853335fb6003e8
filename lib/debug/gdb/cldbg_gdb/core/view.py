"""What the commands and the editors' protocols need of a stopped kernel, live or replayed."""

from __future__ import annotations

from typing import NamedTuple, Protocol

import gdb

from ..api import selected_frame
from .arguments import Argument
from .scope import Scope
from .work_items import Id, WorkItem


class Member(NamedTuple):
    """An expression's value in one work-item of a group."""

    work_item: WorkItem
    line: int | None  # Of the last statement that it began; None if it has not started.
    value: gdb.Value | gdb.GdbError | gdb.error | None


class KernelView(Protocol):
    @property
    def chosen(self) -> Id | None:
        """The work-item in which breakpoints stop. None means any."""

    def choose(self, work_item: Id | None) -> bool:
        """Runs on to this line in that work-item, if need be. Returns whether it has."""

    def work_item(self) -> WorkItem | None:
        """The selected thread's."""

    def scope(self, frame: gdb.Frame) -> Scope | None:
        """None for a frame whose expressions are gdb's to evaluate."""

    def arguments(self) -> list[Argument]:
        """The running kernel's."""

    def group(self, expression: str) -> list[Member]:
        """Seen from the selected frame."""


def selected_scope(view: KernelView) -> Scope | None:
    frame = selected_frame()
    return view.scope(frame) if frame else None


def kernel_scope(view: KernelView) -> Scope:
    scope = selected_scope(view)
    if not scope:
        raise gdb.GdbError("The selected frame is not a kernel's.")
    return scope


def current(view: KernelView) -> WorkItem:
    work_item = view.work_item()
    if not work_item:
        raise gdb.GdbError("The selected thread is not in a known work-item.")
    return work_item
