"""The steps of "cldbg debug", which runner/cli/debug.cpp puts on gdb's command line."""

from __future__ import annotations

import os
import re
from typing import Any

import gdb

from ..additions import actions, define_hook
from ..api import output_of, speaks_dap, untyped
from ..core.breakpoints import AwaitedPlace, create
from ..core.holds import for_gdb
from ..core.libraries import LazyCompilerSymbols, is_layer
from ..core.locations import Location, parse_location, split_condition
from ..core.settings import restore_settings, set_environment
from ..session import STARTING_COMMANDS, Session
from .batch import Kind, LiveBatch, give_up, quit_with
from .commands import read_id
from .reports import Announcer

# gdb would stop at these, though a program may use them as it pleases.
PROGRAMS_OWN_SIGNALS = "SIGUSR1 SIGUSR2 SIGPIPE SIGHUP SIGTERM SIGCONT " + " ".join(
    f"SIG{number}" for number in range(34, 65)
)


def _demangle_after_layer(event: Any) -> None:
    if is_layer(event.new_objfile):
        gdb.execute("set demangle-style auto")


class Startup:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._source = ""
        self._arguments = ""
        self._batch: LiveBatch | None = None

    def prepare(self, words: str) -> None:
        """A Kind, and "batch" in batch mode."""
        name, _, mode = words.partition(" ")
        kind = Kind(name)
        machine = gdb.selected_inferior().architecture().name()
        if untyped.current_progspace().filename and machine != "i386:x86-64":
            give_up(f'debug needs a program for x86-64, and not {machine}. Try "cldbg record".')
        restore_settings()  # gdb has read ./.gdbinit after the extension.
        for setting in ("print thread-events", "print inferior-events"):
            gdb.execute(f"set {setting} off")
        if kind is Kind.PROGRAM:
            Announcer.unnamed_launches = 0
            output_of(f"handle {PROGRAMS_OWN_SIGNALS} nostop noprint pass")
        else:
            # The host is cldbg's runner, and the C library's debug file is large.
            gdb.execute("set debug-file-directory")
            gdb.execute(f"set cwd {os.getcwd()}")  # An editor may name another folder.
            gdb.events.new_objfile.connect(_demangle_after_layer)
        if speaks_dap():
            self._arguments = untyped.selected_inferior().arguments or ""
        LazyCompilerSymbols()
        define_hook("hook-quit", "quit")
        if mode == "batch":
            self._batch = LiveBatch(self._session, kind)

    def restore_launch(self, _: str) -> None:
        """DAP's "launch" drops the arguments on gdb's command line, and may drop the environment."""
        set_environment(list(map("=".join, self._session.environment.items())))
        if not untyped.selected_inferior().arguments:
            untyped.selected_inferior().arguments = self._arguments

    def set_source(self, file: str) -> None:
        self._source = file

    def choose(self, work_item: str) -> None:
        self._session.control.choose(read_id(work_item))

    def add_breakpoint(self, where: str) -> None:
        session = self._session
        place, condition = split_condition(where)
        location = parse_location(place)
        if not where:
            session.control.stops_at_start = True
        elif place.isdigit() and self._source:
            session.holds.give(create(Location(self._source, line=int(place))), condition)
        elif re.fullmatch(r"\w+", place):
            session.awaited.append(AwaitedPlace(location, condition))
        elif os.path.isabs(location.file) and not os.path.exists(location.file):
            # The layer saves a source below its own folder, under a name that #line has made up.
            session.holds.give(create(location._replace(file=location.file.lstrip("/"))), condition)
        elif re.search(r"""['"]|\sif\b""", location.file):
            session.holds.give(create(location), condition)
        else:
            output_of(f"break {place} if {for_gdb(condition)}" if condition else f"break {place}")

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
    actions.update(
        {
            "prepare": startup.prepare,
            "source": startup.set_source,
            "choose": startup.choose,
            "break": startup.add_breakpoint,
            "quit": startup.quit,
            "restore-launch": startup.restore_launch,
        }
    )
    if speaks_dap():
        for command in STARTING_COMMANDS:
            define_hook(f"hook-{command}", "restore-launch")
