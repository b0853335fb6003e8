"""The steps of "cldbg debug", which runner/cli/debug.cpp puts on gdb's command line."""

from __future__ import annotations

import re

import gdb

from ..api import output_of
from ..core.breakpoints import set_breakpoint
from ..core.internal import define_hook
from ..core.libraries import LazyCompilerSymbols
from ..core.locations import Location, parse_location, split_condition
from ..core.session import Session
from .batch import Batch, Kind, quit_with
from .commands import read_id

# gdb would stop at these, though a program may use them as it pleases.
PROGRAMS_OWN_SIGNALS = "SIGUSR1 SIGUSR2 SIGPIPE SIGHUP SIGTERM SIGCONT " + " ".join(
    f"SIG{number}" for number in range(34, 65)
)


class Startup:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._source = ""
        self._batch: Batch | None = None

    def prepare(self, words: str) -> None:
        """A Kind, and "batch" in batch mode."""
        name, _, mode = words.partition(" ")
        kind = Kind(name)
        self._session.restore_settings()  # gdb has read ./.gdbinit after the extension.
        for setting in ("print thread-events", "print inferior-events"):
            gdb.execute(f"set {setting} off")
        if kind is Kind.PROGRAM:
            output_of(f"handle {PROGRAMS_OWN_SIGNALS} nostop noprint pass")
        else:
            # The host is cldbg's runner, and the C library's debug file is large.
            gdb.execute("set debug-file-directory")
        LazyCompilerSymbols()
        define_hook("hook-quit", "quit")
        if mode == "batch":
            batch = self._batch = Batch(self._session, kind)
            actions = self._session.internal.actions
            actions["checked"] = batch.run_command
            actions["require-stop"] = lambda _: batch.require_stop()
            actions["finish"] = lambda _: batch.finish()

    def set_source(self, file: str) -> None:
        self._source = file

    def choose(self, work_item: str) -> None:
        self._session.control.choose(read_id(work_item))

    def add_breakpoint(self, where: str) -> None:
        breakpoints = self._session.control.breakpoints
        place, condition = split_condition(where)
        location = parse_location(place)
        if not where:
            self._session.control.stops_at_start = True
        elif place.isdigit() and self._source:
            breakpoints.create(Location(self._source, line=int(place)), condition)
        elif re.fullmatch(r"\w+", place):
            breakpoints.await_place(location, condition)
        elif re.search(r"""['"]|\sif\b""", location.file):
            breakpoints.create(location, condition)
        else:
            set_breakpoint(place, condition)

    def quit(self, _: str) -> None:
        """Puts a failure's status in place of the one that "quit" was given."""
        if self._batch:
            status = self._batch.status()
        else:
            status = 0 if gdb.selected_thread() else self._session.exit_status or 0
        if status:
            quit_with(status)


def install(session: Session) -> None:
    startup = Startup(session)
    session.internal.actions.update(
        {
            "prepare": startup.prepare,
            "source": startup.set_source,
            "choose": startup.choose,
            "break": startup.add_breakpoint,
            "quit": startup.quit,
        }
    )
