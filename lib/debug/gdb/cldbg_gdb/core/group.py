"""An expression's value in each work-item of the current group."""

from __future__ import annotations

from collections import Counter

import gdb

from .evaluator import evaluate
from .live_scope import LiveScope
from .process import Process
from .programs import Variable
from .state import State
from .variables import Unavailable
from .view import Member
from .work_items import WorkItem


class Group(LiveScope):
    """The current work-item's group, seen from the selected frame. It serves one stop."""

    can_call = False  # The function would run as the current work-item.

    def __init__(self, process: Process, state: State) -> None:
        super().__init__(process, gdb.selected_frame())
        self._state = state
        self._rows = range(state.get("row_count"))
        self._row = 0  # Of the work-item whose value is being evaluated.
        self._owners: dict[Variable, Counter[int]] = {}

    def evaluate(self, expression: str) -> list[Member]:
        return [self._member(expression, row) for row in self._rows]

    def _member(self, expression: str, row: int) -> Member:
        self._row = row
        work_item, is_current = self.work_item(), row == self._state.get("row")
        site = self._state.site() if is_current else self._state.statement(row)
        if not site:
            return Member(work_item, None, None)
        try:
            value = evaluate(expression, self)
            value.fetch_lazy()
        except (gdb.GdbError, gdb.error) as failure:
            return Member(work_item, site.first_line, failure)
        return Member(work_item, site.first_line, value)

    def work_item(self) -> WorkItem:
        return self._state.work_item(self._row)

    def variable(self, name: str) -> gdb.Value | None:
        if "::" in name:
            raise Unavailable(name, "known only in the current work-item")
        own = super().variable(name)
        variable = None if own is None else self.variable_at(name, own)
        if (
            own is None
            or not variable
            or not variable.is_private
            or self._row == self._state.get("row")
        ):
            return own
        address = self._state.address(variable, self._row)
        if not address:
            raise Unavailable(name, "not declared at this point")
        if not self._is_kept(variable, address):
            raise Unavailable(name, "not kept by the runtime")
        return gdb.Value(address).cast(own.type.pointer()).dereference()

    def _is_kept(self, variable: Variable, address: int) -> bool:
        """Where work-items use one place in turn, it holds only the current one's value."""
        if not self.function or not (self.function.is_kernel or self.function.has_barriers):
            return False
        if variable not in self._owners:
            self._owners[variable] = Counter(self._state.address(variable, it) for it in self._rows)
        return self._owners[variable][address] == 1
