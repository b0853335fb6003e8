"""The functions, statements and variables of the programs that the layer has built."""

from __future__ import annotations

import json
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from .definitions import Definitions
from .locations import Location


class Stretch(NamedTuple):
    """Lines that follow one another in one file. An #include or a #line starts another."""

    file: str
    first_line: int
    last_line: int

    def holds(self, line: int, file: str = "") -> bool:
        return self.first_line <= line <= self.last_line and file in ("", self.file)


@dataclass(eq=False)
class Function:
    program: Program
    name: str  # A block or a lambda has none.
    stretches: list[Stretch]
    is_kernel: bool
    has_barriers: bool
    sites: list[Site] = field(default_factory=list)
    variables: list[Variable] = field(default_factory=list)
    # Images, samplers and their like, whose address no marker can take.
    handles: list[Variable] = field(default_factory=list)

    @property
    def file(self) -> str:
        return self.stretches[0].file

    @property
    def first_line(self) -> int:
        return self.stretches[0].first_line

    def files(self) -> set[str]:
        return {it.file for it in self.stretches}

    def spans(self, line: int, file: str = "") -> bool:
        return any(it.holds(line, file) for it in self.stretches)

    def site_for(self, line: int, file: str = "") -> Site | None:
        """As in gdb, a line without code stands for the next one that has some."""
        sites = [site for site in self.sites if file in ("", site.file)]
        starting = [site for site in sites if site.first_line == line]
        later = [site for site in sites if site.last_line >= line]
        return next(iter(starting + later), None)

    def lacks_markers(self) -> bool:
        """A function that a kernel with markers calls still runs in a known work-item."""
        if self.is_kernel:
            return not self.sites
        return not any(function.sites for function in self.program.functions)


@dataclass(eq=False)
class Site:
    """The start of a statement."""

    number: int
    function: Function
    file: str
    first_line: int
    last_line: int
    offset: int  # In the program's text.

    def holds(self, line: int, file: str = "") -> bool:
        return self.first_line <= line <= self.last_line and file in ("", self.file)


@dataclass(eq=False)
class Variable:
    number: int
    type_name: str
    name: str
    stretches: list[Stretch]  # Of its scope.
    start: int  # Its scope as offsets. A loop's variable starts where the loop does.
    end: int
    is_parameter: bool
    is_private: bool
    is_addressable: bool
    layout: dict[str, Any]  # A SourceType of lib/opencl/source/info.hpp.


@dataclass(eq=False)
class Program:
    first_site: int
    first_variable: int
    functions: list[Function] = field(default_factory=list)
    id: int = 0
    definitions: Definitions = field(default_factory=lambda: Definitions(""))
    file_scope: list[str] = field(default_factory=list)  # The names of its variables there.
    # Where those lie in each objfile that holds a copy of the program.
    file_scope_addresses: dict[object, list[int]] = field(default_factory=dict)


def with_stretches(fields: dict[str, Any]) -> dict[str, Any]:
    return {**fields, "stretches": [Stretch(**it) for it in fields["stretches"]]}


def sites_for_line(functions: list[Function], line: int, file: str) -> list[Site]:
    """Of the FUNCTIONS that span it, one may be a block in another: then the line is the block's."""
    found = [site for site in (it.site_for(line, file) for it in functions) if site]
    exact = [site for site in found if site.first_line == line]
    innermost = max((site.function.first_line for site in found), default=0)
    return exact or [site for site in found if site.function.first_line == innermost]


class Programs:
    def __init__(self) -> None:
        self.by_id: dict[int, Program] = {}
        self.sites: list[Site] = []
        self._by_file: dict[str, list[Function]] = {}
        self._by_name: dict[str, list[Function]] = {}
        self._user_names: dict[str, str] = {}  # By the spelling that the runtime gives them.
        self._variable_count = 0

    def add(self, index: str) -> Program:
        """INDEX comes from lib/observe/instrument/markers.cpp."""
        tables = json.loads(index)
        if int(tables["id"]) in self.by_id:
            return self.by_id[int(tables["id"])]
        program = self.by_id[int(tables["id"])] = Program(len(self.sites), self._variable_count)
        program.id, program.file_scope = int(tables["id"]), tables.get("file_scope", [])
        program.definitions = Definitions(tables.get("definitions", ""))
        program.functions = [Function(program, **with_stretches(it)) for it in tables["functions"]]
        for fields in tables["sites"]:
            function = program.functions[fields.pop("function")]
            self.sites.append(Site(len(self.sites), function, **fields))
            function.sites.append(self.sites[-1])
        for number, fields in enumerate(tables["variables"]):
            function = program.functions[fields.pop("function")]
            fields["layout"] = tables["layouts"][fields["layout"]]
            type_name = f"__cldbg_type_{tables['id']}_{number}"
            kept_in = function.variables if fields["is_addressable"] else function.handles
            kept_in.append(
                Variable(self._variable_count + number, type_name, **with_stretches(fields))
            )
        self._variable_count += len(tables["variables"])
        self._user_names.update(tables["user_names"])
        self._make_findable(program)
        return program

    def _make_findable(self, program: Program) -> None:
        for function in program.functions:
            for file in function.files():
                self._by_file.setdefault(file, []).append(function)
            self._by_name.setdefault(function.name, []).append(function)

    def withdraw(self, index: str) -> Program:
        """It was built without markers after all."""
        program = self.add(index)
        for function in program.functions:
            function.sites, function.variables = [], []
        return program

    def functions(self) -> list[Function]:
        return [function for program in self.by_id.values() for function in program.functions]

    def site(self, number: int) -> Site | None:
        return self.sites[number] if number < len(self.sites) else None

    def _in_files_of(self, location: Location) -> list[Function]:
        return [it for file in location.files_among(self._by_file) for it in self._by_file[file]]

    def _spanning(self, line: int, file: str) -> list[Function]:
        return [it for it in self._by_file.get(file, []) if it.spans(line, file)]

    def functions_at(self, location: Location) -> list[Function]:
        if location.line:
            files = location.files_among(self._by_file)
            return [it for file in files for it in self._spanning(location.line, file)]
        named = self._by_name.get(location.function, [])
        meant = set(location.files_among(it.file for it in named))
        return [it for it in named if it.file in meant]

    def _functions_after(self, location: Location) -> list[Function]:
        """A line between functions stands for the next function, in each build of its file."""
        later = [it for it in self._in_files_of(location) if it.first_line > location.line]
        nearest = min((it.first_line for it in later), default=0)
        return [it for it in later if it.first_line == nearest]

    def sites_at(self, location: Location) -> list[Site]:
        functions = self.functions_at(location)
        if not location.line:
            return [it.sites[0] for it in functions if it.sites]
        if location.file and not functions:
            found = (it.site_for(location.line) for it in self._functions_after(location))
            return [site for site in found if site]
        return [
            site
            for file in location.files_among(self._by_file)
            for site in sites_for_line(self._spanning(location.line, file), location.line, file)
        ]

    def lacks_markers(self, location: Location) -> bool:
        """Whether LOCATION is in code where no work-item can be told from another."""
        return any(it.lacks_markers() for it in self.functions_at(location))

    def user_name(self, name: str) -> str:
        return self._user_names.get(name, name)

    def function_named(self, name: str, line: int, running: Program | None) -> Function | None:
        """One source may be built several times, so the program that is RUNNING comes first."""
        name = self.user_name(name)
        candidates = (running.functions if running else []) + self._by_name.get(name, [])
        named = [it for it in candidates if it.name == name and it.sites]
        spanning = [it for it in named if it.spans(line)]
        return next(iter(spanning + named), None)

    def function_around(self, line: int, file: str, running: Site | None) -> Function | None:
        """For a frame that is not named as in the source: a block's, or one of C++."""
        found = [it for it in self._spanning(line, file) if it.sites and not it.is_kernel]
        if running:
            found = [it for it in found if it.program is running.function.program] or found
            if running.function in found:
                return running.function
        return max(found, key=lambda it: it.first_line) if found else None
