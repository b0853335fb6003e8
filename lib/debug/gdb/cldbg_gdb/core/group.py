"""An expression's value in each work-item of the current group."""

from __future__ import annotations

from collections import Counter

import gdb

from .evaluator import evaluate
from .live_scope import LiveScope
from .programs import Variable
from .state import State
from .variables import Unavailable, Variables
from .view import Member
from .work_items import WorkItem


class Group(LiveScope):
    """The current work-item's group, seen from the selected frame. It serves one stop."""

    can_call = False  # The function would run as the current work-item.

    def __init__(self, variables: Variables, state: State) -> None:
        super().__init__(variables, gdb.selected_frame())
        self._state = state
        self._rows = range(state.get("row_count"))
        self._row = 0  # Of the work-item whose value is being evaluated.
        self._found: dict[str, Variable | None] = {}
        self._owners: dict[Variable, Counter[int]] = {}

    def evaluate(self, expression: str) -> list[Member]:
        return [self._member(expression, row) for row in self._rows]

    def _member(self, expression: str, row: int) -> Member:
        self._row = row
        work_item, number = self.work_item(), self._state.last_site(row)
        if row == self._state.get("row"):
            number = self._state.get("site")  # It may stand in a loop's head.
        site = None if number is None else self._variables.programs.site(number)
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
        if name not in self._found:
            self._found[name] = self._variables.find(name, self.frame)
        variable = self._found[name]
        if not variable or not variable.is_private:
            return super().variable(name)
        pointer = self._variables.pointer(variable, self.frame, self._row)
        if self._row != self._state.get("row") and not self._is_kept(variable, int(pointer)):
            raise Unavailable(name, "not kept by the runtime")
        return pointer.dereference()

    def _is_kept(self, variable: Variable, address: int) -> bool:
        """Where work-items use one place in turn, it holds only the current one's value."""
        if not self.function or not (self.function.is_kernel or self.function.has_barriers):
            return False
        if variable not in self._owners:
            published = (self._state.variable(variable.number, row) for row in self._rows)
            self._owners[variable] = Counter(it.address for it in published if it)
        return self._owners[variable][address] == 1
