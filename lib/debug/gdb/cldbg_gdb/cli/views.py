"""Values as text, and "info locals" and "info args", which know those that gdb cannot read."""

from __future__ import annotations

import re
import shlex
from functools import partial
from typing import Callable

import gdb

from ..additions import replace
from ..core.variables import Reading, Unavailable, read_all

# In a replay, some of a value's bytes may be unavailable, and gdb reads a value whole or not at all.
# Each of these is given a value and a format's letter, and has a text for such a value, or None.
incomplete_texts: list[Callable[[gdb.Value, str], str | None]] = []


def format_letter(options: str) -> str:
    """In the OPTIONS of "print"."""
    return "".join(re.findall("/r?([xzduotacfs])", options)[:1])


def incomplete_text(value: gdb.Value, options: str = "") -> str | None:
    return next((text_of(value, format_letter(options)) for text_of in incomplete_texts), None)


def show(value: gdb.Value | gdb.GdbError | gdb.error) -> str:
    if isinstance(value, Unavailable):
        return f"<{value.cause}>"
    if isinstance(value, gdb.GdbError):
        return f"<error: {value}>"
    if isinstance(value, gdb.error):
        return f"<error reading variable: {value}>"
    try:
        return incomplete_text(value) or value.format_string(deref_refs=True)
    except gdb.error as failure:
        return show(failure)


class Selection:
    """The arguments of "info locals": [-q] [-t TYPEREGEXP] [NAMEREGEXP]."""

    def __init__(self, argument: str) -> None:
        words = shlex.split(argument.replace("\\", "\\\\"))
        self.is_quiet = "-q" in words
        words = [word for word in words if word not in ("-q", "--")]
        self.has_patterns = bool(words)
        types = ""
        if words[:1] == ["-t"]:
            types, words = words[1], words[2:]
        self._types, self._names = re.compile(types), re.compile(" ".join(words))

    def includes(self, reading: Reading) -> bool:
        type_name = str(reading.value.type) if isinstance(reading.value, gdb.Value) else ""
        return bool(self._names.search(reading.name) and self._types.search(type_name))


def list_variables(parameters: bool, argument: str) -> None:
    try:
        frame, selection = gdb.selected_frame(), Selection(argument)
    except (re.error, ValueError, IndexError) as failure:
        raise gdb.GdbError(str(failure)) from None
    readings = list(filter(selection.includes, read_all(frame, parameters)))
    for reading in readings:
        gdb.write(f"{reading.name} = {show(reading.value)}\n")
    if not readings and not selection.is_quiet:
        what = ("matching " * selection.has_patterns) + ("arguments" if parameters else "locals")
        gdb.write(f"No {what if frame.function() else 'symbol table info available'}.\n")


def install() -> None:
    replace("info locals", partial(list_variables, False), gdb.COMMAND_STACK)
    replace("info args", partial(list_variables, True), gdb.COMMAND_STACK)
