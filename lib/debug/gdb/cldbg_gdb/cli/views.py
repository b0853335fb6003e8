"""Values as text, and "info locals" and "info args", which know those that gdb cannot read."""

from __future__ import annotations

import re
import shlex
from typing import Callable

import gdb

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


class InfoVariables(gdb.Command):
    """The frame's local variables or arguments; in a kernel, those of the current work-item.
    Usage: info locals|args [-q] [-t TYPEREGEXP] [NAMEREGEXP]"""

    def __init__(self, parameters: bool) -> None:
        super().__init__("info args" if parameters else "info locals", gdb.COMMAND_STACK)
        self._parameters = parameters

    def invoke(self, argument: str, from_tty: bool) -> None:
        try:
            frame, selection = gdb.selected_frame(), Selection(argument)
        except (gdb.error, re.error, ValueError, IndexError) as failure:
            raise gdb.GdbError(str(failure)) from None
        readings = list(filter(selection.includes, read_all(frame, self._parameters)))
        for reading in readings:
            gdb.write(f"{reading.name} = {show(reading.value)}\n")
        if readings or selection.is_quiet:
            return
        what = "arguments" if self._parameters else "locals"
        if not frame.function():
            gdb.write("No symbol table info available.\n")
        elif selection.has_patterns:
            gdb.write(f"No matching {what}.\n")
        else:
            gdb.write(f"No {what}.\n")


def install() -> None:
    InfoVariables(parameters=False)
    InfoVariables(parameters=True)
