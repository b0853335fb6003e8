"""Finding the variables that an expression names."""

from __future__ import annotations

import re
from typing import Callable

_TOKEN = re.compile(
    r""" "(?:\\.|[^"\\])*" | '(?:\\.|[^'\\])*'
       | (?:\.|->|::|\$|\b(?:struct|union|enum)\s)\s*\w+   # A member, or a name of another kind.
       | \d[\w.]*
       | (?P<name>[^\W\d]\w*)\b(?!\s*::)""",
    re.VERBOSE,
)
_STRUCTURE = re.compile(
    r""" "(?:\\.|[^"\\])*" | '(?:\\.|[^'\\])*' | && | \|\| | [][()?]""", re.VERBOSE
)
# What may come before the expression: "-pretty --", "-location", "/x", "variable".
_OPTIONS = re.compile(r"\s*(?:-[a-z].*?\s--(?:\s|$)|--\s|-l(?:ocation)?\s+(?=[\w(*]))?\s*(?:/\w+)?")


def replace_names(expression: str, replace: Callable[[str], str | None]) -> str:
    """REPLACE returns None for a name that it does not know."""

    def replace_token(token: re.Match[str]) -> str:
        replacement = replace(token["name"]) if token["name"] else None
        return replacement or token[0]

    return _TOKEN.sub(replace_token, expression)


def split_options(argument: str) -> tuple[str, str]:
    options = _OPTIONS.match(argument)
    end = options.end() if options else 0
    return argument[:end], argument[end:]


def _split_outside_brackets(expression: str, operator: str) -> list[str]:
    """No pieces at all if a bracket closes too early, or if "?:" binds more loosely."""
    pieces, depth, start = [], 0, 0
    for token in _STRUCTURE.finditer(expression):
        if token[0] in ("(", "["):
            depth += 1
        elif token[0] in (")", "]"):
            depth -= 1
        if depth < 0 or (depth == 0 and token[0] == "?"):
            return []
        if depth == 0 and token[0] == operator:
            pieces.append(expression[start : token.start()])
            start = token.end()
    return [*pieces, expression[start:]]


def holds(condition: str, is_true: Callable[[str], bool]) -> bool:
    """Evaluates && and || here, as GDB 11 to 18 get them wrong in OpenCL C."""
    for operator, combine in (("||", any), ("&&", all)):
        pieces = _split_outside_brackets(condition, operator)
        if len(pieces) > 1:
            return combine(holds(piece, is_true) for piece in pieces)
    bracketed = re.fullmatch(r"\s*(!?)\s*\((.*)\)\s*", condition)
    if bracketed and _split_outside_brackets(bracketed[2], ""):
        inside = holds(bracketed[2], is_true)
        return not inside if bracketed[1] == "!" else inside
    return is_true(condition)
