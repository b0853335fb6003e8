"""Taking a command's argument apart."""

from __future__ import annotations

import re

_QUOTED = r""" "(?:\\.|[^"\\])*" | '(?:\\.|[^'\\])*' """
_SEPARATOR = re.compile(rf"{_QUOTED} | [][(){{}},]", re.VERBOSE)
# What may come before the expression: "-pretty --", "-location", "/x", "variable".
_OPTIONS = re.compile(r"\s*(?:-[a-z].*?\s--(?:\s|$)|--\s|-l(?:ocation)?\s+(?=[\w(*]))?\s*(?:/\w+)?")


def quoted(text: str) -> str:
    """As a string in gdb's expressions."""
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", " ") + '"'


def split_arguments(text: str) -> list[str]:
    """At the commas that are outside brackets and quotes."""
    pieces, depth, start = [], 0, 0
    for token in _SEPARATOR.finditer(text):
        if token[0] in ("(", "[", "{"):
            depth += 1
        elif token[0] in (")", "]", "}"):
            depth -= 1
        elif token[0] == "," and depth == 0:
            pieces.append(text[start : token.start()])
            start = token.end()
    return [it.strip() for it in (*pieces, text[start:])]


def split_options(argument: str) -> tuple[str, str]:
    options = _OPTIONS.match(argument)
    end = options.end() if options else 0
    return argument[:end], argument[end:]
