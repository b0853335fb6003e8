"""The functions, statements and variables of the programs that the layer has built."""

from __future__ import annotations

import json
from dataclasses import dataclass, field
from typing import Any

from .locations import Location


@dataclass(eq=False)
class Function:
    program: Program
    name: str
    file: str
    first_line: int
    last_line: int
    is_kernel: bool
    has_barriers: bool
    sites: list[Site] = field(default_factory=list)
    variables: list[Variable] = field(default_factory=list)

    def spans(self, line: int) -> bool:
        return self.first_line <= line <= self.last_line

    def site_for(self, line: int) -> Site | None:
        """As in gdb, a line without code stands for the next one that has some."""
        starting = [site for site in self.sites if site.first_line == line]
        later = [site for site in self.sites if site.last_line >= line]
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
    first_line: int
    last_line: int


@dataclass(eq=False)
class Variable:
    number: int
    type_name: str
    name: str
    first_line: int
    last_line: int
    is_parameter: bool
    is_private: bool
    layout: dict[str, Any]  # A SourceType of lib/source/info.hpp.


@dataclass(eq=False)
class Program:
    first_site: int
    first_variable: int
    functions: list[Function] = field(default_factory=list)


class Programs:
    def __init__(self) -> None:
        self.by_id: dict[int, Program] = {}
        self.sites: list[Site] = []
        self._by_file: dict[str, list[Function]] = {}
        self._by_name: dict[str, list[Function]] = {}
        self._variable_count = 0

    def add(self, index: str) -> Program:
        """INDEX comes from lib/instrument/markers.cpp."""
        tables = json.loads(index)
        if int(tables["id"]) in self.by_id:
            return self.by_id[int(tables["id"])]
        program = self.by_id[int(tables["id"])] = Program(len(self.sites), self._variable_count)
        program.functions = [Function(program, **fields) for fields in tables["functions"]]
        for fields in tables["sites"]:
            function = program.functions[fields.pop("function")]
            self.sites.append(Site(len(self.sites), function, **fields))
            function.sites.append(self.sites[-1])
        for number, fields in enumerate(tables["variables"]):
            function = program.functions[fields.pop("function")]
            fields["layout"] = tables["layouts"][fields["layout"]]
            type_name = f"__cldbg_type_{tables['id']}_{number}"
            if fields.pop("is_addressable"):
                variable = Variable(self._variable_count + number, type_name, **fields)
                function.variables.append(variable)
        self._variable_count += len(tables["variables"])
        self._make_findable(program)
        return program

    def _make_findable(self, program: Program) -> None:
        for function in program.functions:
            self._by_file.setdefault(function.file, []).append(function)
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

    def functions_at(self, location: Location) -> list[Function]:
        if location.line:
            return [it for it in self._in_files_of(location) if it.spans(location.line)]
        named = self._by_name.get(location.function, [])
        files = set(location.files_among(it.file for it in named))
        return [it for it in named if it.file in files]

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
            functions = self._functions_after(location)
        found = (it.site_for(location.line) for it in functions)
        return [site for site in found if site]

    def lacks_markers(self, location: Location) -> bool:
        """Whether LOCATION is in code where no work-item can be told from another."""
        return any(it.lacks_markers() for it in self.functions_at(location))

    def function_named(self, name: str, line: int, running: Program | None) -> Function | None:
        """One source may be built several times, so the program that is RUNNING comes first."""
        candidates = (running.functions if running else []) + self._by_name.get(name, [])
        named = [it for it in candidates if it.name == name and it.sites]
        spanning = [it for it in named if it.spans(line)]
        return next(iter(spanning + named), None)
