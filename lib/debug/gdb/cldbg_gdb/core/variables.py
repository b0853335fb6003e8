"""A work-item's variables, read at the addresses that it has published.

A runtime's own debug information is not trusted: it may describe a whole group's copies as one
array, show another work-item's copy, or leave the variable out.
"""

from __future__ import annotations

from typing import Iterator, NamedTuple

import gdb

from ..api import frames_from, has_markers, selected_frame, symbols_in
from . import runtime
from .locations import Location
from .programs import Function, Programs, Site, Variable
from .state import State
from .work_items import WorkItem


class Unavailable(gdb.GdbError):
    def __init__(self, name: str, cause: str) -> None:
        super().__init__(f'"{name}" is {cause}.')
        self.cause = cause


class Reading(NamedTuple):
    """A variable's value, or why it has none."""

    name: str
    value: gdb.Value | Unavailable | gdb.error


def source_name(frame: gdb.Frame) -> str:
    return runtime.kernel_name(frame.name() or "")


def line_in(function: Function, frame: gdb.Frame) -> tuple[int, str]:
    """The frame's line, with its file if the function has lines in several."""
    place = frame.find_sal()
    return place.line, place.symtab.fullname() if len(function.files()) > 1 else ""


def own_symbols(frame: gdb.Frame) -> Iterator[gdb.Symbol]:
    """What the debug information declares in the frame, innermost first."""
    try:
        block: gdb.Block | None = frame.block()
    except RuntimeError:
        return
    while block and not block.is_static and not block.is_global:
        for symbol in symbols_in(block):
            if symbol.is_argument or symbol.is_variable or symbol.is_constant:
                yield symbol
        block = None if block.function else block.superblock


def type_of(variable: Variable, frame: gdb.Frame) -> gdb.Type | None:
    """The type that the markers have kept for it, or else the debug information's own."""
    try:
        return gdb.lookup_type(variable.type_name, frame.block()).target()
    except gdb.error:
        return next((it.type for it in own_symbols(frame) if it.name == variable.name), None)


class Variables:
    """It also holds what the session knows of the running process."""

    def __init__(self) -> None:
        self.programs = Programs()
        self.state: State | None = None
        self.has_finished = False  # A step has stopped at the end of the work-item.

    def running_site(self) -> Site | None:
        return self.programs.site(self.state.get("site")) if self.state else None

    def function_of(self, frame: gdb.Frame | None) -> Function | None:
        if not frame or not self.state:
            return None
        place, site = frame.find_sal(), self.running_site()
        if not has_markers(place.symtab):
            return None
        running = site.function.program if site else None
        named = self.programs.function_named(source_name(frame), place.line, running)
        return named or self.programs.function_around(place.line, place.symtab.fullname(), site)

    def name_of(self, frame: gdb.Frame) -> str:
        """The user's spelling, where the runtime has renamed the function or C++ has mangled it."""
        function = self.function_of(frame)
        return function.name if function and function.name else source_name(frame)

    def kernel_frame(self) -> gdb.Frame | None:
        """The selected thread's innermost frame in a function with markers."""
        if not self.state or not selected_frame():
            return None
        return next((it for it in frames_from(gdb.newest_frame()) if self.function_of(it)), None)

    def stack(self, first: gdb.Frame | None = None) -> list[Function]:
        """Innermost first. OpenCL C has no recursion, so a function stands for its frame."""
        frames = frames_from(first or self.kernel_frame())
        return list(dict.fromkeys(filter(None, map(self.function_of, frames))))

    def frame_of(self, function: Function) -> gdb.Frame | None:
        frames = frames_from(self.kernel_frame())
        return next((it for it in frames if self.function_of(it) is function), None)

    def work_item(self) -> WorkItem | None:
        if not self.state or not self.kernel_frame() or not self.state.get("serial"):
            return None
        # The kernel's first instructions run before a work-item has said who it is.
        if self.state.get("is_running") or self.has_finished:
            return self.state.work_item()
        return None

    def shown_site(self) -> Site | None:
        """The statement on the line where the kernel stands."""
        frame, site = self.kernel_frame(), self.running_site()
        function = self.function_of(frame)
        if frame and function and site and site.first_line != frame.find_sal().line:
            line, file = line_in(function, frame)
            found = self.programs.sites_at(Location(file or function.file, line=line))
            return next((it for it in found if it.function is function), None)
        return site

    def visible(self, frame: gdb.Frame, name: str = "") -> list[Variable]:
        """Those whose declaration has run, innermost first; only those of one NAME, if given."""
        function = self.function_of(frame)
        if not function or not self.state or not self.work_item():
            return []
        place, row = line_in(function, frame), self.state.get("row")
        offsets = self._offsets_on(function, *place)
        return [
            variable
            for variable in reversed(function.variables)
            if name in ("", variable.name)
            and any(it.holds(*place) for it in variable.stretches)
            and (not offsets or any(variable.start < it < variable.end for it in offsets))
            and self.state.variable(variable.number, row)
        ]

    def _offsets_on(self, function: Function, line: int, file: str) -> list[int]:
        """Where on that line the work-item may stand. A scope can start or end within a line."""
        site = self.running_site()
        if site and site.function is function and site.holds(line, file):
            return [site.offset]
        # It is inside one of these: in a call, or on its way to a loop's head.
        return [it.offset for it in function.sites if it.holds(line, file)]

    def find(self, name: str, frame: gdb.Frame | None) -> Variable | None:
        """None if the name is gdb's to look up."""
        function = self.function_of(frame)
        if not frame or not function:
            return None
        if all(it.name != name for it in function.variables):
            return next((it for it in self._handles(frame) if it.name == name), None)
        if visible := self.visible(frame, name):
            return visible[0]
        if not self.work_item():
            return None
        # Left to itself, gdb would show rubbish, or a namesake from the C library.
        outer = symbols_in(frame.block().static_block) + symbols_in(frame.block().global_block)
        if any(symbol.name == name for symbol in outer):
            return None
        raise self._unpublished(name, function)

    def _unpublished(self, name: str, function: Function | None) -> Unavailable:
        assert self.state
        count = sum(len(it.variables) for it in function.program.functions) if function else 0
        cause = "not declared at this point"
        if count > self.state.variable_capacity():
            cause += ", or lost: the program has too many variables for a group of this size"
        return Unavailable(name, cause)

    def pointer(self, variable: Variable, frame: gdb.Frame, row: int | None = None) -> gdb.Value:
        """ROW names another work-item of the group."""
        assert self.state
        if not variable.is_addressable:
            raise Unavailable(variable.name, f"an opaque {variable.layout['name']}")
        if row is None:
            row = self.state.get("row")
        published = self.state.variable(variable.number, row)
        if not published:
            raise self._unpublished(variable.name, self.function_of(frame))
        kind = type_of(variable, frame)
        if not kind or kind.sizeof != published.size or kind.code == gdb.TYPE_CODE_VOID:
            raise Unavailable(variable.name, f"of a type that gdb lacks, at {published.address:#x}")
        return gdb.Value(published.address).cast(kind.pointer())

    def read_all(self, frame: gdb.Frame, parameters: bool) -> Iterator[Reading]:
        """The frame's parameters, or else its locals."""
        known = [*self.visible(frame), *self._handles(frame)]
        wanted = [it for it in known if it.is_parameter == parameters]
        for variable in sorted(wanted, key=lambda it: (it.stretches[-1].last_line, it.number)):
            try:
                yield Reading(variable.name, self.pointer(variable, frame).dereference())
            except Unavailable as failure:
                yield Reading(variable.name, failure)
        for symbol in self._unpublished_symbols(frame):
            if symbol.is_argument == parameters:
                try:
                    yield Reading(symbol.name, symbol.value(frame))
                except gdb.error as failure:
                    yield Reading(symbol.name, failure)

    def _handles(self, frame: gdb.Frame) -> list[Variable]:
        """The images and samplers in scope. A runtime's debug information leaves them out, or
        describes them as the group's array, or as pointers to what is the runtime's own."""
        function = self.function_of(frame)
        if not function or not function.handles or not self.work_item():
            return []
        place = line_in(function, frame)
        return [
            handle
            for handle in function.handles
            if handle.name and any(it.holds(*place) for it in handle.stretches)
        ]

    def _unpublished_symbols(self, frame: gdb.Frame) -> list[gdb.Symbol]:
        """Those of the frame's variables that only gdb can read."""
        function, symbols = self.function_of(frame), list(own_symbols(frame))
        if not function:
            return symbols
        published = {it.name for it in function.variables} if self.work_item() else set()
        published |= {it.name for it in self._handles(frame)}
        return [
            it
            for it in symbols
            if it.name not in published and not it.name.startswith(("__ocl_dbg_", "."))
        ]
