"""The places that breakpoints name. lib/observe/recording/stops.hpp has the rules."""

from __future__ import annotations

import ctypes
import os
from typing import Iterable, NamedTuple

from ..api import read_record
from .evaluator import library


def _ask(name: str, *arguments: str | bytes | int) -> list[str]:
    """A function of ../../locations.cpp."""
    function = getattr(library(), f"cldbg_{name}")
    function.restype = ctypes.c_char_p
    answer = function(*(os.fsencode(it) if isinstance(it, str) else it for it in arguments))
    return read_record(os.fsdecode(answer).rstrip("\n"))


class Location(NamedTuple):
    """What it does not name is "" or 0."""

    file: str = ""
    function: str = ""
    line: int = 0

    def files_among(self, paths: Iterable[str]) -> list[str]:
        return [path for path in paths if _ask("names_file", self.file, path) == ["yes"]]


def split_condition(text: str) -> tuple[str, str]:
    """The place in an argument of "break", and its condition without the "if"."""
    place, condition = _ask("split_condition", text)
    return place, condition


def parse_location(text: str) -> Location:
    file, function, line = _ask("read_linespec", text)
    return Location(file, function, int(line))
