"""The commands and the end of "--batch", and its exit status."""

from __future__ import annotations

import abc
import enum
import os
import signal

import gdb

from ..additions import actions
from ..api import execute
from ..core.control import Progress
from ..session import Session

FAILED = 1
UNTESTED = 2
INTERRUPTED = 128 + signal.SIGINT


class Kind(enum.Enum):
    """What gdb runs."""

    KERNEL = "kernel"
    KERNEL_WITH_RESULTS = "kernel-with-results"  # The runner checks, prints or saves them.
    PROGRAM = "program"


def quit_with(status: int) -> None:
    gdb.execute(f"quit {status:#x}")  # Whatever the user's input radix.


def give_up(cause: object) -> None:
    gdb.write(f"cldbg: {cause}\n", gdb.STDERR)
    quit_with(UNTESTED)


class Batch(abc.ABC):
    def __init__(self, finishes_at_quit: bool) -> None:
        self._commands_status = 0
        self._finishes_at_quit = finishes_at_quit
        actions.update(checked=self._run_command, finish=lambda _: self.finish())
        actions["require-stop"] = lambda _: self.require_stop()

    def _run_command(self, command: str) -> None:
        if self._finishes_at_quit and command in ("q", "quit", "exit"):
            self.finish()
        try:
            # Only for a user does gdb show a new display at once.
            execute(command, from_tty=command.startswith("disp"))
        except gdb.GdbError:
            self._commands_status = FAILED
            raise
        except KeyboardInterrupt:
            quit_with(INTERRUPTED)

    @abc.abstractmethod
    def require_stop(self) -> None:
        """Quits unless there is one, as the user's commands are meant for it."""

    @abc.abstractmethod
    def finish(self) -> None:
        """Quits."""


class LiveBatch(Batch):
    def __init__(self, session: Session, kind: Kind) -> None:
        super().__init__(finishes_at_quit=kind is not Kind.PROGRAM)
        self._session = session
        self._kind = kind
        gdb.execute("set confirm off")  # Else gdb prints its questions, and answers them itself.

    def require_stop(self) -> None:
        if gdb.selected_thread():
            return
        if self._session.exit_status is None:
            quit_with(UNTESTED)
        quit_with(self.status() or (UNTESTED if self._session.lacked_markers else FAILED))

    def finish(self) -> None:
        if self._kind is not Kind.KERNEL:
            self._run_to_end()
        is_unchecked = self._kind is Kind.KERNEL_WITH_RESULTS and self._session.exit_status is None
        if is_unchecked and not self.status():
            gdb.write("cldbg: the kernel did not run to its end, so it has no results.\n")
            quit_with(UNTESTED)
        quit_with(self.status())

    def status(self) -> int:
        session = self._session
        if session.last_signal == signal.SIGINT:
            return INTERRUPTED
        if session.control.conditions.has_failed:
            return UNTESTED
        if not gdb.selected_thread() and session.exit_status is not None:
            return session.exit_status or self._commands_status
        return 128 + session.last_signal if session.last_signal else self._commands_status

    def _run_to_end(self) -> None:
        self._session.control.stops_at_start = False
        self._session.control.reach(Progress.STOPPED)
        gdb.execute("delete")
        gdb.execute("undisplay")
        while gdb.selected_thread() and self._session.last_signal != signal.SIGINT:
            try:
                gdb.execute("continue")
            except KeyboardInterrupt:
                quit_with(INTERRUPTED)
            except gdb.error:
                # gdb may lose track of threads that a signal is killing, and then cannot quit.
                gdb.flush()
                os._exit(self.status() or UNTESTED)
