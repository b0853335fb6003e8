"""The KernelView of a running program."""

from __future__ import annotations

from typing import Iterator

import gdb

from ..api import execute, is_opencl_frame
from .control import Control
from .group import Group
from .live_scope import LiveScope
from .scope import Scope
from .variables import Reading
from .view import Member
from .work_items import Id, WorkItem


class LiveView:
    def __init__(self, control: Control) -> None:
        self._control = control
        self._variables = control.variables
        self._last_scope: tuple[object, LiveScope] | None = None

    @property
    def chosen(self) -> Id | None:
        return self._control.chosen

    def choose(self, work_item: Id | None) -> bool:
        must_run = self._control.choose(work_item)
        if must_run:
            execute("continue")
        return must_run

    def work_item(self) -> WorkItem | None:
        return self._variables.work_item()

    def scope(self, frame: gdb.Frame) -> Scope | None:
        # A scope remembers where variables lie. That holds for one work-item at one stop.
        state = self._variables.state
        work_item = state and (state.get("first_serial_of_group"), state.get("row"))
        place = (state, self._control.moment, work_item, frame, frame.pc())
        if not self._last_scope or self._last_scope[0] != place:
            self._last_scope = place, LiveScope(self._variables, frame)
        scope = self._last_scope[1]
        return scope if scope.function or is_opencl_frame(frame) else None

    def name_of(self, frame: gdb.Frame) -> str:
        return self._variables.name_of(frame)

    def read_all(self, frame: gdb.Frame, parameters: bool) -> Iterator[Reading]:
        return self._variables.read_all(frame, parameters)

    def group(self, expression: str) -> list[Member]:
        assert self._variables.state
        return Group(self._variables, self._variables.state).evaluate(expression)
