"""What the session knows of the running process."""

from __future__ import annotations

import contextlib

import gdb

from ..api import selected_frame
from .programs import Function, Programs
from .state import State
from .work_items import WorkItem

SHADOW_NAME = "work-item"  # lib/debug/shadow gives its thread this name.


def stack_pointer_of(thread: gdb.InferiorThread) -> int:
    thread.switch()
    return int(gdb.newest_frame().read_register("sp"))


class Process:
    def __init__(self) -> None:
        self.programs = Programs()
        self.state: State | None = None

    def forget(self) -> None:
        self.programs, self.state = Programs(), None

    def function_of(self, frame: gdb.Frame | None) -> Function | None:
        return self.programs.function_at(int(frame.pc())) if frame else None

    def work_item(self) -> WorkItem | None:
        """The one that the selected thread shows, if that is the shadow."""
        is_shown = selected_frame() and self.function_of(gdb.newest_frame())
        return self.state.work_item() if self.state and is_shown else None

    def is_kernel_running(self) -> bool:
        return bool(self.state and gdb.selected_thread() and self.state.get("is_running"))

    def is_in_kernels_thread(self) -> bool:
        """Whether the selected thread runs a work-item: its stack is the nearest to the markers'."""
        if not self.state or not self.is_kernel_running():
            return False
        own, frame = gdb.selected_thread(), selected_frame()
        if not frame or own.name == SHADOW_NAME:
            return False
        markers, distances = self.state.get("stack_address"), {}
        for thread in gdb.selected_inferior().threads():
            with contextlib.suppress(gdb.error):  # In non-stop mode, it may be running.
                distances[thread.num] = abs(stack_pointer_of(thread) - markers)
        own.switch()
        frame.select()
        return distances[own.num] == min(distances.values())

    def shadow(self) -> gdb.InferiorThread | None:
        threads = gdb.selected_inferior().threads()
        return next((it for it in threads if it.name == SHADOW_NAME), None)
