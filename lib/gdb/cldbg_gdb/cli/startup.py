"""The steps of "cldbg debug", which runner/cli/debug.cpp puts on gdb's command line."""

from __future__ import annotations

import os
import re

import gdb

from ..core.events import Progress
from ..core.internal import define_hook
from ..core.libraries import LazyCompilerSymbols
from ..core.session import Session
from .commands import read_id


class Startup:
    def __init__(self, session: Session) -> None:
        self._session = session

    def prepare(self, kind: str) -> None:
        for setting in ("print thread-events", "print inferior-events"):
            gdb.execute(f"set {setting} off")
        if kind == "kernel":
            # The host is cldbg's runner, and the C library's debug file is large.
            gdb.execute("set debug-file-directory")
        LazyCompilerSymbols()
        define_hook("hook-quit", "quit")

    def choose(self, work_item: str) -> None:
        self._session.control.choose(read_id(work_item))

    def set_breakpoint(self, where: str) -> None:
        place, _, condition = where.partition(" ")
        if not where:
            self._session.control.stops_at_start = True
        elif re.fullmatch(r"\w+", place):
            self._session.control.breakpoints.await_place(place, condition)
        else:
            gdb.execute(f"break {where}", to_string=True)

    def require_stop(self, least_status: str) -> None:
        """In batch mode, the user's commands are meant for a stop."""
        if not gdb.selected_thread():
            status = self._session.exit_status
            gdb.execute(f"quit {2 if status is None else max(status, int(least_status))}")

    def run_to_end(self, _: str) -> None:
        self._session.control.stops_at_start = False
        self._session.control.reach(Progress.STOPPED)
        gdb.execute("delete")
        while gdb.selected_thread():
            try:
                gdb.execute("continue")
            except gdb.error:
                # gdb may lose track of threads that a signal is killing, and then cannot quit.
                gdb.flush()
                os._exit(128 + self._session.last_signal)

    def quit(self, _: str) -> None:
        """With the program's status, if it has ended."""
        if self._session.exit_status and not gdb.selected_thread():
            gdb.execute(f"quit {self._session.exit_status}")


def install(session: Session) -> None:
    startup = Startup(session)
    session.internal.actions.update(
        {
            "prepare": startup.prepare,
            "choose": startup.choose,
            "break": startup.set_breakpoint,
            "require-stop": startup.require_stop,
            "run-to-end": startup.run_to_end,
            "quit": startup.quit,
        }
    )
