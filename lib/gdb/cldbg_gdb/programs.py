"""The functions, statements and variables of the programs that the layer has built."""

from __future__ import annotations

import json
import re
import shlex
from dataclasses import dataclass, field
from os.path import normpath, realpath

import gdb

from .api import has_markers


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

    def is_in(self, file: str) -> bool:
        return self.file.endswith("/" + normpath(file)) or self.file in (file, realpath(file))

    def site_for(self, line: int) -> Site | None:
        """As in gdb, a line without code stands for the next one that has some."""
        starting = [site for site in self.sites if site.first_line == line]
        later = [site for site in self.sites if site.last_line >= line]
        return next(iter(starting + later), None)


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


@dataclass(eq=False)
class Program:
    first_site: int
    first_variable: int
    functions: list[Function] = field(default_factory=list)


def source_name(frame: gdb.Frame) -> str:
    """Clang 21 and later move a kernel's body into a function of its own."""
    return re.sub(r"^__clang_ocl_kern_imp_", "", frame.name() or "")


def parse_location(location: str) -> tuple[str, str, int]:
    """The file, function and line that a breakpoint's location names; "" or 0 if it does not."""
    location = re.sub(r"^-qualified +", "", location.strip())
    if location.startswith("-"):
        pieces = re.split(r"(?:^| )-(source|function|line|label|qualified)(?: |$)", location)
        parts = {key: _unquote(value) for key, value in zip(pieces[1::2], pieces[2::2])}
        if "label" in parts:
            return "", "", 0
        line = parts.get("line", "")
        return (
            parts.get("source", ""),
            parts.get("function", ""),
            int(line) if line.isdigit() else 0,
        )
    file, _, last = _unquote(location).rpartition(":")
    if last.isdigit():
        return _unquote(file), "", int(last)
    return _unquote(file), last, 0


def quote_file(file: str) -> str:
    """gdb has no escapes in a location, but the end of a name is enough to find the file."""
    return f'"{file}"' if '"' not in file else f"'{file.rpartition('/')[2]}'"


def _unquote(text: str) -> str:
    try:
        words = shlex.split(text) if text[:1] in "'\"" else []
    except ValueError:
        return text
    return words[0] if len(words) == 1 else text


class Programs:
    def __init__(self) -> None:
        self.by_id: dict[int, Program] = {}
        self.sites: list[Site] = []
        self._variable_count = 0

    def add(self, index: str) -> None:
        """INDEX comes from lib/source/inspect/marking.cpp."""
        identity, functions, sites, variables = json.loads(index)
        if int(identity) in self.by_id:
            return
        program = self.by_id[int(identity)] = Program(len(self.sites), self._variable_count)
        program.functions = [Function(program, *fields) for fields in functions]
        for function, *lines in sites:
            self.sites.append(Site(len(self.sites), program.functions[function], *lines))
            program.functions[function].sites.append(self.sites[-1])
        for number, (function, *fields) in enumerate(variables):
            program.functions[function].variables.append(
                Variable(
                    self._variable_count + number, f"__cldbg_type_{identity}_{number}", *fields
                )
            )
        self._variable_count += len(variables)

    def withdraw(self, index: str) -> None:
        """It was built without markers after all."""
        for function in self.by_id[int(json.loads(index)[0])].functions:
            function.sites, function.variables = [], []

    def lacks_markers(self, location: str) -> bool:
        """Whether LOCATION is in code where no work-item can be told from another."""
        file, name, line = parse_location(location)
        return any(
            (it.is_kernel or not any(other.sites for other in it.program.functions))
            and not it.sites
            and (not file or it.is_in(file))
            and (it.spans(line) or it.name == name)
            for it in self.functions()
        )

    def functions(self) -> list[Function]:
        return [function for program in self.by_id.values() for function in program.functions]

    def site(self, number: int) -> Site | None:
        return self.sites[number] if number < len(self.sites) else None

    def sites_at(self, location: str) -> list[Site]:
        file, name, line = parse_location(location)
        functions = [it for it in self.functions() if not file or it.is_in(file)]
        if line:
            meant = [it for it in functions if it.spans(line)]
            if file and not meant:
                later = [it for it in functions if it.first_line > line]
                meant = [it for it in later if it.first_line == min(f.first_line for f in later)]
            found = [it.site_for(line) for it in meant]
            return [site for site in found if site]
        return [it.sites[0] for it in functions if it.name == name and it.sites]

    def function_of(self, frame: gdb.Frame, running: Site | None) -> Function | None:
        """One source may be built several times, so the program that is running comes first."""
        name, place = source_name(frame), frame.find_sal()
        if not has_markers(place.symtab):
            return None
        functions = (running.function.program.functions if running else []) + self.functions()
        named = [function for function in functions if function.name == name and function.sites]
        return next(iter([it for it in named if it.spans(place.line)] + named), None)
