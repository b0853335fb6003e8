"""An expression's value in each work-item of the current group."""

from __future__ import annotations

from collections import Counter
from typing import NamedTuple

import gdb

from .expressions import replace_names
from .programs import Site, Variable
from .state import State
from .variables import Unavailable, Variables, bind_pointer
from .work_items import WorkItem


class Member(NamedTuple):
    work_item: WorkItem
    site: Site | None  # The last statement that it began; None if it has not started.
    value: gdb.Value | Unavailable | gdb.error | None


class Group:
    """The current work-item's group, seen from the selected frame. It serves one stop."""

    def __init__(self, variables: Variables, state: State) -> None:
        self._variables = variables
        self._state = state
        self._frame = gdb.selected_frame()
        self._rows = range(state.get("row_count"))
        self._found: dict[str, Variable | None] = {}
        self._owners: dict[Variable, Counter[int]] = {}

    def evaluate(self, expression: str) -> list[Member]:
        return [self._member(expression, row) for row in self._rows]

    def _member(self, expression: str, row: int) -> Member:
        work_item, number = self._state.work_item(row), self._state.last_site(row)
        site = None if number is None else self._variables.programs.site(number)
        if not site:
            return Member(work_item, None, None)
        try:
            value = gdb.parse_and_eval(replace_names(expression, lambda it: self._bind(it, row)))
            value.fetch_lazy()
        except (Unavailable, gdb.error) as failure:
            return Member(work_item, site, failure)
        return Member(work_item, site, value)

    def _bind(self, name: str, row: int) -> str | None:
        if name not in self._found:
            self._found[name] = self._variables.find(name, self._frame)
        variable = self._found[name]
        if not variable:
            return None
        if not variable.is_private:
            return bind_pointer(name, self._variables.pointer(variable, self._frame))
        pointer = self._variables.pointer(variable, self._frame, row)
        if row != self._state.get("row") and not self._is_kept(variable, int(pointer)):
            raise Unavailable(name, "not kept by the runtime")
        return bind_pointer(name, pointer)

    def _is_kept(self, variable: Variable, address: int) -> bool:
        """Where work-items use one place in turn, it holds only the current one's value."""
        function = self._variables.function_of(self._frame)
        if not function or not (function.is_kernel or function.has_barriers):
            return False
        if variable not in self._owners:
            published = (self._state.variable(variable.number, row) for row in self._rows)
            self._owners[variable] = Counter(it.address for it in published if it)
        return self._owners[variable][address] == 1
