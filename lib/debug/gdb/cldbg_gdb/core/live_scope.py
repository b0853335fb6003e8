"""The scope of an expression in a running program."""

from __future__ import annotations

import contextlib
from functools import cached_property
from typing import Dict, Iterator, Tuple

import gdb

from ..api import frames_from
from .arguments import complaint_about
from .calls import undisturbed
from .definitions import Visible
from .programs import Function, Site, Variable
from .scope import Access, Refusal, Scope
from .variables import Variables
from .work_items import WorkItem

Pointers = Dict[str, Tuple[Variable, gdb.Type]]  # Each name's variable, and its pointer's type.


class LiveScope(Scope):
    """It serves one stop."""

    can_call = True

    def __init__(self, variables: Variables, frame: gdb.Frame) -> None:
        super().__init__(frame)
        self._variables = variables
        self._pointers: dict[str, gdb.Value] = {}

    @cached_property
    def function(self) -> Function | None:
        return self._variables.function_of(self.frame)

    def variable(self, name: str) -> gdb.Value | None:
        if name in self._pointers:
            return self._pointers[name].dereference()
        owner, _, own_name = name.rpartition("::")
        frame = self._frame_of(owner) if owner else self.frame
        variable = self._variables.find(own_name, frame)
        if variable and frame:
            self._pointers[name] = self._variables.pointer(variable, frame)
            return self._pointers[name].dereference()
        is_hidden = not owner and self.definitions().enumerator(name) is not None
        return None if is_hidden else self._file_scope_variable(own_name)

    def _frame_of(self, function: str) -> gdb.Frame | None:
        frames = frames_from(gdb.newest_frame())
        return next((it for it in frames if self._variables.name_of(it) == function), None)

    def _file_scope_variable(self, name: str) -> gdb.Value | None:
        """PoCL 3's debug information does not say where __constant data lie."""
        program = self.function.program if self.function else None
        if not program or name not in program.file_scope:
            return None
        addresses = program.file_scope_addresses.get(self.frame.find_sal().symtab.objfile)
        if not addresses:
            return None
        number = program.file_scope.index(name)
        kind = gdb.lookup_type(f"__cldbg_global_{program.id}_{number}", self.frame.block())
        return gdb.Value(addresses[number]).cast(kind.target().pointer()).dereference()

    def work_item(self) -> WorkItem | None:
        return self._variables.work_item()

    @contextlib.contextmanager
    def calling(self) -> Iterator[None]:
        """The markers stay silent, or the call's variables would pass for the work-item's."""
        state = self._variables.state
        if state:
            state.set("testing", 1)
        try:
            with undisturbed():
                yield
        finally:
            if state and gdb.selected_thread():
                state.set("testing", 0)

    def check_access(self, pointer: int | None, address: int, size: int, access: Access) -> None:
        if pointer and (complaint := complaint_about(self._variables, pointer, address, size)):
            raise Refusal(complaint)

    def definitions(self) -> Visible:
        return self._visible

    @cached_property
    def _visible(self) -> Visible:
        if not self.function:
            return Visible()
        return self.function.program.definitions.at(self.function.name, self.frame.find_sal().line)


class SiteScope(LiveScope):
    """At the start of a statement, where a name means the same at every pass.

    A condition may be tested very often, so KNOWN keeps what earlier passes have looked up.
    """

    def __init__(self, variables: Variables, site: Site, known: Pointers) -> None:
        super().__init__(variables, gdb.selected_frame())
        self.function = site.function
        self._visible = site.function.program.definitions.at(site.function.name, site.first_line)
        self._known = known

    def variable(self, name: str) -> gdb.Value | None:
        state = self._variables.state
        if state and name in self._known and name not in self._pointers:
            variable, kind = self._known[name]
            if published := state.variable(variable.number, state.get("row")):
                self._pointers[name] = gdb.Value(published.address).cast(kind)
        value = super().variable(name)
        is_new = name in self._pointers and name not in self._known
        if is_new and (found := self._variables.find(name, self.frame)):
            self._known[name] = found, self._pointers[name].type
        return value
