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
    start_site: int  # Its number in the program. The markers know the function by it.
    sites: list[Site] = field(default_factory=list)  # Its stops, in the order of the text.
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

    def lacks_markers(self) -> bool:
        """A function that a kernel with markers calls still runs in a known work-item."""
        if self.is_kernel:
            return not self.sites
        return not any(function.sites for function in self.program.functions)


@dataclass(eq=False)
class Site:
    """A Site of lib/observe/recording/index.hpp."""

    number: int
    function: Function
    file: str
    first_line: int
    last_line: int
    offset: int  # In the program's text.
    is_stop: bool
    is_in_loop_head: bool

    def holds(self, line: int, file: str = "") -> bool:
        return self.first_line <= line <= self.last_line and file in ("", self.file)


@dataclass(eq=False)
class Variable:
    number: int
    type_name: str
    name: str
    stretches: list[Stretch]  # Of its scope.
    start: int  # Its scope as offsets.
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
    stops: bytes = b""  # For Location.stops_in.
    _found: dict[Location, list[int]] = field(default_factory=dict)

    def stops_at(self, location: Location) -> list[int]:
        """Each stop asks again for each breakpoint, so the answers are kept."""
        if location not in self._found:
            self._found[location] = [self.first_site + it for it in location.stops_in(self.stops)]
        return self._found[location]


def with_stretches(fields: dict[str, Any]) -> dict[str, Any]:
    return {**fields, "stretches": [Stretch(**it) for it in fields["stretches"]]}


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
        program.stops = bytes.fromhex(tables["stops"])
        program.functions = [Function(program, **with_stretches(it)) for it in tables["functions"]]
        for fields in tables["sites"]:
            function = program.functions[fields.pop("function")]
            self.sites.append(Site(len(self.sites), function, **fields))
        for site in sorted(self.sites[program.first_site :], key=lambda it: it.offset):
            if site.is_stop:
                site.function.sites.append(site)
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

    def _spanning(self, line: int, file: str) -> list[Function]:
        return [it for it in self._by_file.get(file, []) if it.spans(line, file)]

    def _meant_by(self, location: Location) -> list[Site]:
        return [self.sites[it] for each in self.by_id.values() for it in each.stops_at(location)]

    def functions_at(self, location: Location) -> list[Function]:
        return [site.function for site in self._meant_by(location)]

    def sites_at(self, location: Location) -> list[Site]:
        """Only those that have markers."""
        return [site for site in self._meant_by(location) if site.function.sites]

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
