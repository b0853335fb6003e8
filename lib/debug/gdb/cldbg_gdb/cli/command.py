"""A command of the extension's."""

from __future__ import annotations

from typing import Callable

import gdb

Action = Callable[[str], None]  # It is given the argument.


class Command(gdb.Command):
    def __init__(
        self,
        name: str,
        action: Action,
        help_text: str,
        kind: int = gdb.COMMAND_DATA,
        completer: int = gdb.COMPLETE_EXPRESSION,
    ) -> None:
        self.__doc__ = help_text
        super().__init__(name, kind, completer)
        self._action = action

    def invoke(self, argument: str, from_tty: bool) -> None:
        try:
            self._action(argument)
        except gdb.error as failure:
            raise gdb.GdbError(str(failure)) from None


def replace(name: str, action: Action, kind: int = gdb.COMMAND_DATA) -> None:
    """gdb's own command is gone after this. Its aliases, hooks and help pass to ACTION."""
    first_line, _, rest = (
        help_text := gdb.execute(f"help {name}", to_string=True) or ""
    ).partition("\n")
    names_aliases = first_line.startswith(f"{name}, ")
    Command(name, action, (rest if names_aliases else help_text).rstrip(), kind)
