"""Finds where a line of a script went, when a library has pasted it into a source of its own."""

from __future__ import annotations

import re
import shlex
from os.path import abspath
from pathlib import Path

from ..api import output_of
from .locations import Location
from .programs import Programs

SHORTEST_FRAGMENT = 6  # Anything shorter may match by chance.


def lines_of(file: str) -> list[str]:
    try:
        return Path(file).read_bytes().decode(errors="replace").split("\n")
    except OSError:
        return []


def fragments_of(line: str) -> list[str]:
    """The line, and what stands between its quotes, as strings may end on it. Longest first."""
    pieces = [line, *re.split(r"""["']|\\n""", line)]
    fragments = [it.strip() for it in pieces if len(it.strip()) >= SHORTEST_FRAGMENT]
    return sorted(fragments, key=len, reverse=True)


def program_arguments() -> list[str]:
    """GDB 13 has no value for the parameter "args" if they came from its command line."""
    quoted = output_of("show args").partition('"')[2].rpartition('"')[0]
    try:
        return shlex.split(quoted)
    except ValueError:
        return []


def copies_of(location: Location, programs: Programs) -> list[Location]:
    scripts = [*location.files_among(map(abspath, program_arguments())), location.file]
    lines = lines_of(scripts[0])
    if not location.file or not 0 < location.line <= len(lines):
        return []
    sites = [site for function in programs.functions() for site in function.sites]
    texts = {file: lines_of(file) for file in {it.file for it in sites}}
    statements = {
        Location(it.file, line=it.first_line): texts[it.file][it.first_line - 1 : it.last_line]
        for it in sites
    }
    for fragment in fragments_of(lines[location.line - 1]):
        found = [place for place, text in statements.items() if fragment in " ".join(text)]
        if found:
            return found
    return []
