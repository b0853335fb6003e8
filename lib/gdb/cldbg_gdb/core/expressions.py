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
