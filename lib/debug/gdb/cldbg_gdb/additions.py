"""The commands, convenience functions and hooks that the extension adds to gdb."""

from __future__ import annotations

import contextlib
from typing import Callable

import gdb

from .api import output_of

Action = Callable[[str], None]  # It is given a command's argument.
# gdb's hooks and its command line can only call commands. "cldbg-internal NAME" leads to these.
actions: dict[str, Action] = {}


class Command(gdb.Command):
    def __init__(
        self,
        name: str,
        action: Action,
        help_text: str,
        kind: int = gdb.COMMAND_DATA,
        completer: int = gdb.COMPLETE_EXPRESSION,
        is_prefix: bool = False,
    ) -> None:
        self.__doc__ = help_text
        super().__init__(name, kind, completer, is_prefix)
        self._action = action
        self._is_prefix = is_prefix

    def invoke(self, argument: str, from_tty: bool) -> None:
        if self._is_prefix:
            self.dont_repeat()
        try:
            self._action(argument)
        except gdb.error as failure:
            raise gdb.GdbError(str(failure)) from None


class Function(gdb.Function):
    def __init__(self, name: str, action: Callable[..., gdb.Value | int], help_text: str) -> None:
        self.__doc__ = help_text
        super().__init__(name)
        self._action = action

    def invoke(self, *arguments: gdb.Value) -> gdb.Value | int:
        try:
            return self._action(*arguments)
        except gdb.error as failure:
            raise gdb.GdbError(str(failure)) from None
        except TypeError:
            raise gdb.GdbError(f"Usage: {self.__doc__}") from None


def replace(name: str, action: Action, kind: int = gdb.COMMAND_DATA) -> None:
    """gdb's own command is gone after this. Its aliases, hooks and help pass to ACTION."""
    help_text = output_of(f"help {name}")
    first_line, _, rest = help_text.partition("\n")
    names_aliases = first_line.startswith(f"{name}, ")
    Command(name, action, (rest if names_aliases else help_text).rstrip(), kind)


def define_hook(name: str, action: str) -> None:
    """NAME is one such as "hook-next". What the user has put into that hook stays."""
    earlier = []
    with contextlib.suppress(gdb.error):
        earlier = output_of(f"show user {name}").strip().splitlines()[1:]
    gdb.execute("\n".join([f"define {name}", *earlier, f"cldbg-internal {action}", "end"]))


def _act(argument: str) -> None:
    name, _, rest = argument.partition(" ")
    actions[name](rest)


Command("cldbg-internal", _act, "For cldbg's own hooks and commands.", gdb.COMMAND_MAINTENANCE)
