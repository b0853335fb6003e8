"""The scope of an expression in a running program."""

from __future__ import annotations

import contextlib
from functools import cached_property
from typing import Iterator

import gdb

from ..api import function_block_at
from .arguments import complaint_about
from .calls import undone_by_signals
from .definitions import Visible
from .process import Process
from .programs import Variable
from .scope import Access, Refusal, Scope
from .templates import with_real_type
from .work_items import WorkItem


class LiveScope(Scope):
    """It serves one stop."""

    can_call = True

    def __init__(self, process: Process, frame: gdb.Frame) -> None:
        super().__init__(frame)
        self.function = process.function_of(frame)
        self.process = process

    def variable(self, name: str) -> gdb.Value | None:
        value = super().variable(name)
        return None if value is None else with_real_type(self.process, value)

    def variable_at(self, name: str, value: gdb.Value) -> Variable | None:
        """Which of the function's variables VALUE is."""
        state = self.process.state
        if not state or not self.function:
            return None
        named = (it for it in self.function.variables if it.name == name)
        return next((it for it in named if state.shown_address(it) == int(value.address)), None)

    def work_item(self) -> WorkItem | None:
        return self.process.work_item()

    def code_of(self, name: str, function: gdb.Value) -> int:
        """A skeleton's function computes nothing, so this finds the runtime's."""
        if not self.function:
            return super().code_of(name, function)
        try:
            places = gdb.decode_line(f"{self.function.program.marked_file}:{name}")[1] or ()
            block = function_block_at(places[0].pc)
        except (gdb.error, IndexError):
            block = None
        if not block:
            raise Refusal(f"{name} cannot be called, as the runtime has kept no code for it.")
        return block.start

    @contextlib.contextmanager
    def calling(self) -> Iterator[None]:
        """The markers stay silent, or the call's variables would pass for the work-item's."""
        state = self.process.state
        if state:
            state.set("testing", 1)
        try:
            with undone_by_signals():
                yield
        finally:
            if state and gdb.selected_thread():
                state.set("testing", 0)

    def check_access(self, pointer: int | None, address: int, size: int, access: Access) -> None:
        if pointer and (complaint := complaint_about(self.process, pointer, address, size)):
            raise Refusal(complaint)

    def definitions(self) -> Visible:
        return self._visible

    @cached_property
    def _visible(self) -> Visible:
        if not self.function:
            return Visible()
        return self.function.program.definitions.at(self.function.name, self.line)
