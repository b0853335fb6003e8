"""The lines that name a frame. gdb's own would show the runtime's view of a kernel's arguments."""

from __future__ import annotations

from functools import partial

import gdb

from ..api import execute, frames_from, output_of, show_output_of
from ..core.internal import InternalCommand, define_hook
from ..core.variables import Variables
from .builtins import can_replace, replace, run_builtin
from .views import brief

SETTING = "print frame-arguments"


def heading(frame: gdb.Frame, variables: Variables) -> str:
    parameters = variables.read_all(frame, parameters=True)
    arguments = ", ".join(f"{it.name}={brief(it)}" for it in parameters)
    place = frame.find_sal()
    return f"{variables.name_of(frame)} ({arguments}) at {place.symtab.filename}:{place.line}"


def show_source_line() -> None:
    show_output_of("with print address off -- with print frame-info source-line -- frame")


class FrameCommands:
    """At a stop in a kernel, gdb prints no argument's value. Only cldbg's commands do."""

    def __init__(self, variables: Variables) -> None:
        self._variables = variables
        self._users_setting = ""  # While it is not in force.

    def install(self, internal: InternalCommand) -> None:
        if not can_replace():
            return
        for name in ("up", "down"):
            replace(name, partial(self._move, name), gdb.COMMAND_STACK, gdb.COMPLETE_NONE)
        replace("backtrace", self._backtrace, gdb.COMMAND_STACK)
        internal.actions["frame-arguments"] = lambda _: self._hide_in_kernel()
        define_hook("hook-stop", "frame-arguments")
        gdb.events.exited.connect(lambda _: self._restore())

    def _hide_in_kernel(self) -> None:
        self._restore()
        if self._variables.kernel_frame() and gdb.parameter(SETTING) in ("all", "scalars"):
            self._users_setting = str(gdb.parameter(SETTING))
            output_of(f"set {SETTING} none")

    def _restore(self) -> None:
        if self._users_setting and gdb.parameter(SETTING) == "none":
            output_of(f"set {SETTING} {self._users_setting}")
        self._users_setting = ""

    def _backtrace(self, argument: str, from_tty: bool) -> None:
        self._restore()
        try:
            run_builtin("backtrace", argument, from_tty)
        finally:
            self._hide_in_kernel()

    def _move(self, command: str, argument: str, from_tty: bool) -> None:
        if not self._variables.kernel_frame():
            run_builtin(command, argument, from_tty)
            return
        execute(f"{command}-silently {argument}")
        frame = gdb.selected_frame()
        if not self._variables.function_of(frame):
            execute("frame")
            return
        level = list(frames_from(gdb.newest_frame())).index(frame)
        gdb.write(f"#{level:<2} {heading(frame, self._variables)}\n")
        show_source_line()
