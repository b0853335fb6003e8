"""The KernelView of a running program."""

from __future__ import annotations

import gdb

from ..api import execute, is_opencl_frame
from .arguments import Argument, launch_arguments
from .control import Control
from .group import Group
from .live_scope import LiveScope
from .scope import Scope
from .view import Member
from .work_items import Id, WorkItem


class LiveView:
    def __init__(self, control: Control) -> None:
        self._control = control
        self._process = control.process

    @property
    def chosen(self) -> Id | None:
        return self._control.chosen

    def choose(self, work_item: Id | None) -> bool:
        must_run = self._control.choose(work_item)
        if must_run:
            execute("continue")
        return must_run

    def work_item(self) -> WorkItem | None:
        return self._process.work_item()

    def scope(self, frame: gdb.Frame) -> Scope | None:
        is_kernels = self._process.function_of(frame) or is_opencl_frame(frame)
        return LiveScope(self._process, frame) if is_kernels else None

    def group(self, expression: str) -> list[Member]:
        assert self._process.state
        return Group(self._process, self._process.state).evaluate(expression)

    def arguments(self) -> list[Argument]:
        return launch_arguments(self._process)
