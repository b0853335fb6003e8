"""Finds where a line of a script went, when a library has pasted it into a source of its own."""

from __future__ import annotations

import re
import shlex
from os.path import abspath
from pathlib import Path

import gdb

from .locations import Location
from .programs import Programs

SHORTEST_FRAGMENT = 6  # Anything shorter may match by chance.


def lines_of(file: str) -> list[str]:
    try:
        return Path(file).read_bytes().decode(errors="replace").split("\n")
    except OSError:
        return []


def fragments_of(line: str) -> list[str]:
    """The line, and what stands between its quotes: a string may begin or end on it."""
    pieces = [line, *re.split(r"""["']|\\n""", line)]
    return [it.strip() for it in pieces if len(it.strip()) >= SHORTEST_FRAGMENT]


def copies_of(location: Location, programs: Programs) -> list[Location]:
    arguments = shlex.split(str(gdb.parameter("args") or ""))
    scripts = [*location.files_among(map(abspath, arguments)), location.file]
    lines = lines_of(scripts[0])
    if not location.file or not 0 < location.line <= len(lines):
        return []
    fragments = fragments_of(lines[location.line - 1])
    texts = {file: lines_of(file) for file in {it.file for it in programs.sites}}
    found = []
    for site in programs.sites:
        file = site.file
        statement = " ".join(texts[file][site.first_line - 1 : site.last_line])
        if any(it in statement for it in fragments):
            found.append(Location(file, line=site.first_line))
    return list(dict.fromkeys(found))
