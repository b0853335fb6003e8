"""The places that breakpoints name."""

from __future__ import annotations

import re
import shlex
from os.path import normpath, realpath
from typing import Iterable, NamedTuple


class Location(NamedTuple):
    """What it does not name is "" or 0."""

    file: str = ""
    function: str = ""
    line: int = 0

    def files_among(self, paths: Iterable[str]) -> list[str]:
        """As in gdb, the end of a path is enough."""
        if not self.file:
            return list(paths)
        ending, whole = "/" + normpath(self.file), (self.file, realpath(self.file))
        return [path for path in paths if path.endswith(ending) or path in whole]


def parse_location(text: str) -> Location:
    """Reads FILE:LINE, FILE:FUNCTION, their last parts alone, and gdb's explicit locations."""
    text = re.sub(r"^-qualified +", "", text.strip())
    if text.startswith("-"):
        return _parse_explicit(text)
    file, _, last = _unquote(text).rpartition(":")
    if last.isdigit():
        return Location(_unquote(file), line=int(last))
    return Location(_unquote(file), function=last)


def _parse_explicit(text: str) -> Location:
    pieces = re.split(r"(?:^| )-(source|function|line|label|qualified)(?: |$)", text)
    parts = {key: _unquote(value) for key, value in zip(pieces[1::2], pieces[2::2])}
    if "label" in parts:
        return Location()
    line = parts.get("line", "")
    number = int(line) if line.isdigit() else 0
    return Location(parts.get("source", ""), parts.get("function", ""), number)


def _unquote(text: str) -> str:
    if not text.startswith(("'", '"')):
        return text
    try:
        words = shlex.split(text)
    except ValueError:
        return text
    return words[0] if len(words) == 1 else text


def quote_file(file: str) -> str:
    """gdb has no escapes in a location, but the end of a name is enough to find the file."""
    return f'"{file}"' if '"' not in file else f"'{file.rpartition('/')[2]}'"
