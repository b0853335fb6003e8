"""The places that breakpoints name."""

from __future__ import annotations

import re
from os.path import basename, exists, normpath, realpath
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
        if not exists(self.file):
            # The layer saves a source under its made-up name, even if that is absolute.
            ending = "/" + ending.lstrip("/")
        return [path for path in paths if path.endswith(ending) or path in whole]

    def for_gdb(self) -> str:
        """gdb has no escapes, and takes no quote within quotes, so this may not be exact."""
        place, name = self.line or self.function, basename(self.file)
        for file in (self.file, name):
            if not re.search("['\"]", file):
                return f'"{file}":{place}'
        return re.sub(r"""^['"-]|[,:(<]""", "_", name) + f":{place}"


def split_condition(text: str) -> tuple[str, str]:
    """The place in an argument of "break", and its condition without the "if"."""
    place, *rest = re.split(r"\s+if\b\s*", text.strip(), maxsplit=1)
    return place, "".join(rest)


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
    is_quoted = len(text) > 1 and text[0] == text[-1] and text[0] in "'\""
    return text[1:-1] if is_quoted and text[0] not in text[1:-1] else text
