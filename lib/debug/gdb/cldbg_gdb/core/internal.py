"""gdb's hooks and its command line can only call commands. This one leads back into Python."""

from __future__ import annotations

import contextlib
from typing import Callable

import gdb

from ..api import output_of


class InternalCommand(gdb.Command):
    """For cldbg's own hooks and for "cldbg debug"."""

    def __init__(self) -> None:
        super().__init__("cldbg-internal", gdb.COMMAND_MAINTENANCE)
        # By the first word. Each is given the rest of the line.
        self.actions: dict[str, Callable[[str], None]] = {}

    def invoke(self, argument: str, from_tty: bool) -> None:
        action, _, rest = argument.partition(" ")
        try:
            self.actions[action](rest)
        except gdb.error as failure:
            raise gdb.GdbError(str(failure)) from None


def define_hook(name: str, action: str) -> None:
    """NAME is one such as "hook-next". What the user has put into that hook stays."""
    earlier = []
    with contextlib.suppress(gdb.error):
        earlier = output_of(f"show user {name}").strip().splitlines()[1:]
    gdb.execute("\n".join([f"define {name}", *earlier, f"cldbg-internal {action}", "end"]))
