"""The functions, statements and variables of the programs that the layer has built."""

from __future__ import annotations

import json
from dataclasses import dataclass, field

from .definitions import Definitions


@dataclass(eq=False)
class Function:
    program: Program
    number: int
    code: range  # In the skeleton.
    name: str  # A block or a lambda has none.
    file: str
    first_line: int
    last_line: int
    is_kernel: bool
    has_barriers: bool
    start_site: int
    sites: list[Site] = field(default_factory=list)  # Its stops.
    variables: list[Variable] = field(default_factory=list)


@dataclass(eq=False)
class Site:
    """A Site of lib/observe/recording/index.hpp."""

    number: int
    function: Function
    address: int  # Of the breakpoints that stop at it, or 0.
    file: str
    first_line: int
    last_line: int
    is_stop: bool


@dataclass(eq=False)
class Variable:
    number: int
    name: str
    size: int  # Zero for an image, a sampler and their like.
    is_parameter: bool
    is_private: bool
    is_local: bool


@dataclass(eq=False)
class Program:
    first_site: int
    definitions: Definitions
    marked_file: str  # The name that its source has in the runtime's debug information.
    functions: list[Function] = field(default_factory=list)
    has_markers: bool = True


class Programs:
    def __init__(self) -> None:
        self.sites: dict[int, Site] = {}
        self.stops: dict[int, Site] = {}  # By their addresses.
        self.user_names: dict[str, str] = {}  # By the spelling that the runtime gives them.
        self._by_first_site: dict[int, Program] = {}

    def add(self, description: str) -> Program:
        """It has a line from lib/debug/shadow/programs.cpp, and one from the markers' emitter."""
        loaded, tables = map(json.loads, description.split("\n"))
        first_site, entries = loaded["first_site"], loaded["entries"]
        known = self._by_first_site.get(first_site)
        if known and known.functions:
            return known
        program = Program(first_site, Definitions(tables["definitions"]), tables["marked_file"])
        self._by_first_site[first_site] = program
        for at, fields in enumerate(tables["functions"]):
            fields["start_site"] += first_site
            code = range(entries[at], entries[at + 1])
            program.functions.append(
                Function(program, loaded["first_function"] + at, code, **fields)
            )
        for at, fields in enumerate(tables["sites"]):
            function = program.functions[fields.pop("function")]
            site = Site(first_site + at, function, loaded["stops"][at], **fields)
            self.sites[site.number] = site
            if site.is_stop:
                function.sites.append(site)
            if site.address:
                self.stops[site.address] = site
        for at, fields in enumerate(tables["variables"]):
            if (owner := fields.pop("function")) is not None:
                variable = Variable(loaded["first_variable"] + at, **fields)
                program.functions[owner].variables.append(variable)
        self.user_names.update(tables["user_names"])
        return program

    def functions(self) -> list[Function]:
        return [it for program in self._by_first_site.values() for it in program.functions]

    def function_at(self, address: int) -> Function | None:
        return next((it for it in self.functions() if address in it.code), None)
