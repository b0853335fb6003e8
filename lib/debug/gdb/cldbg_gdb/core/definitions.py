"""A program's macros and functions, as lib/opencl/source/inspect/definitions.cpp lists them."""

from __future__ import annotations

import json
from functools import cached_property
from typing import Any

import gdb

VERSION = 1


class Tables:
    def __init__(self, text: str) -> None:
        tables = json.loads(text) if text else {"version": VERSION}
        if tables["version"] > VERSION:
            raise gdb.GdbError("The kernel's macros were stored by a newer version of cldbg.")
        self.functions: list[dict[str, Any]] = tables.get("functions", [])
        # By name: each directive's number and its text, which is empty for an #undef.
        self.directives: dict[str, list[tuple[int, str]]] = {}
        for number, (name, directive) in enumerate(tables.get("directives", [])):
            self.directives.setdefault(name, []).append((number, directive))


class Visible:
    """What can be named on a line. Where several functions may be meant, they must agree."""

    def __init__(self, tables: Tables | None = None, function: str = "", line: int = 0) -> None:
        self._tables = tables or Tables("")
        self._line = line
        everywhere = self._tables.functions
        named = [it for it in everywhere if it["name"] == function] or everywhere
        around = [it for it in named if it["first_line"] <= line <= it["last_line"]]
        self._places = around or named

    def _directive_counts(self, function: dict[str, Any]) -> range:
        """How many directives may have come before the line. Line 0 stands for an unknown one."""
        lines = function["directive_lines"]
        surely = sum(0 < it < self._line for it in lines)
        first = function["directives_before"]
        return range(first + surely, first + surely + lines.count(0) + 1)

    def macro(self, name: str) -> str:
        """Its #define line, or nothing."""
        directives = self._tables.directives.get(name)
        if not directives:
            return ""
        found = {
            next((text for number, text in reversed(directives) if number < count), "")
            for function in self._places
            for count in self._directive_counts(function)
        }
        if len(found) > 1:
            raise gdb.GdbError(f"The macro {name} has several meanings on this line.")
        return found.pop() if found else ""

    def has_function(self, name: str) -> bool:
        return any(it["name"] == name for it in self._tables.functions)

    def is_callable(self, name: str) -> bool:
        """Whether it has one definition, which the markers have kept for gdb to call."""
        return [it["is_callable"] for it in self._tables.functions if it["name"] == name] == [True]


class Definitions:
    """TEXT is empty if nothing is known. It is not read until it is needed."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._visible: dict[tuple[str, int], Visible] = {}

    @cached_property
    def _tables(self) -> Tables:
        return Tables(self._text)

    def at(self, function: str, line: int) -> Visible:
        if (function, line) not in self._visible:
            self._visible[function, line] = Visible(self._tables, function, line)
        return self._visible[function, line]
