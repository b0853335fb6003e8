"""Replacing gdb's commands, while gdb's own versions stay within reach as "cldbg-gdb-NAME".

gdb destroys a command that Python replaces, and has no way to call or rename it. An alias keeps a
copy of the command's function, and gdb follows a name through one alias only. So an alias of that
alias runs gdb's own version. "alias" cannot make such a one, so its target is written into gdb's
memory. The place is found by a trial, and if the trial fails no command is replaced.
"""

from __future__ import annotations

import functools
import os
import sys
from typing import Callable

import gdb

from ..api import execute, output_of

Action = Callable[[str, bool], None]  # It is given the argument, and gdb's from_tty.

PREFIX = "cldbg-gdb"
WORD = 8
# A struct cmd_list_element starts with the next one in alphabetical order, and its name.
NAME_OFFSET = WORD
ENTRY_BYTES = 512  # More than it has.

_kept: set[str] = set()


def _read(address: int, size: int) -> bytes:
    """Through the file, a wrong address is an OSError and no crash."""
    with open("/proc/self/mem", "rb", buffering=0) as memory:
        return os.pread(memory.fileno(), size, address)


def _pointer_at(address: int) -> int:
    return int.from_bytes(_read(address, WORD), sys.byteorder)


def _add_hidden_alias(alias: str, command: str) -> None:
    """Help and completion leave out what is deprecated. gdb warns of it at the first use only."""
    gdb.execute(f"alias -a {alias} = {command}")
    gdb.execute(f"maintenance deprecate {alias}")
    output_of(f"help {alias}")


class _Entries:
    """gdb's records of the commands whose names start with PREFIX."""

    def __init__(self) -> None:
        self._command = gdb.Command(PREFIX, gdb.COMMAND_MAINTENANCE)
        self._first = _pointer_at(id(self._command) + object.__basicsize__)
        _add_hidden_alias(f"{PREFIX}-trial", PREFIX)
        trial = self._find(f"{PREFIX}-trial")
        offsets = range(0, ENTRY_BYTES, WORD)
        (self._target_offset,) = (it for it in offsets if _pointer_at(trial + it) == self._first)
        self.point(f"{PREFIX}-trial", PREFIX)

    def _find(self, name: str) -> int:
        entry, wanted = self._first, name.encode() + b"\0"
        while (found := _read(_pointer_at(entry + NAME_OFFSET), len(wanted))) != wanted:
            if not found.startswith(PREFIX.encode()):
                raise OSError(f"gdb has no record of {name}")
            entry = _pointer_at(entry)
        return entry

    def point(self, alias: str, target: str) -> None:
        pointer = self._find(target).to_bytes(WORD, sys.byteorder)
        with open("/proc/self/mem", "r+b", buffering=0) as memory:
            os.pwrite(memory.fileno(), pointer, self._find(alias) + self._target_offset)


@functools.lru_cache(maxsize=None)
def _entries() -> _Entries | None:
    try:
        return _Entries()
    except (OSError, OverflowError, ValueError):
        return None


def can_replace() -> bool:
    return _entries() is not None


def _own_name(name: str) -> str:
    return f"{PREFIX}-{name.replace(' ', '-')}"


def builtin(name: str, argument: str) -> str:
    """The command line that runs gdb's own version of the command NAME."""
    return f"{_own_name(name) if name in _kept else name} {argument}"


def run_builtin(name: str, argument: str, from_tty: bool = False) -> None:
    execute(builtin(name, argument), from_tty)


class Command(gdb.Command):
    def __init__(self, name: str, action: Action, help_text: str, kind: int, completer: int):
        self.__doc__ = help_text
        super().__init__(name, kind, completer)
        self._action = action

    def invoke(self, argument: str, from_tty: bool) -> None:
        try:
            self._action(argument, from_tty)
        except gdb.error as failure:
            raise gdb.GdbError(str(failure)) from None


def replace(
    name: str,
    action: Action,
    kind: int = gdb.COMMAND_DATA,
    completer: int = gdb.COMPLETE_EXPRESSION,
) -> None:
    """The command's aliases, hooks and help pass to ACTION."""
    entries = _entries()
    if not entries:
        return
    first_line, _, rest = (help_text := output_of(f"help {name}")).partition("\n")
    names_aliases = first_line.startswith(f"{name}, ")
    own = _own_name(name)
    _add_hidden_alias(f"{own}-copy", name)
    _add_hidden_alias(own, PREFIX)
    entries.point(own, f"{own}-copy")
    Command(name, action, (rest if names_aliases else help_text).rstrip(), kind, completer)
    _kept.add(name)
