"""watch, dprintf, conditions and a bare "set" in a running program's kernels."""

from __future__ import annotations

import re
from functools import partial

import gdb

from ..api import selected_frame
from ..core.breakpoints import Speaker, force_condition, is_in_host_code, quietly, user_breakpoints
from ..core.evaluator import Scope, type_of
from ..core.expressions import split_options
from ..core.internal import define_hook
from ..core.live_scope import LiveScope
from ..core.locations import parse_location, split_condition
from ..core.session import Session
from ..core.variables import Variables
from ..core.watches import Watch
from .builtins import replace, run_builtin
from .data_commands import print_formatted
from .reports import watch_title

WATCH_KINDS = {"watch": gdb.WP_WRITE, "rwatch": gdb.WP_READ, "awatch": gdb.WP_ACCESS}
NEW_UI_NOTE = (
    'cldbg: GDB/MI through "new-ui" shows gdb\'s own view of kernels, which may be wrong. Start gdb '
    'with "--interpreter=mi" instead.\n'
)
BARE_SET_NOTE = (
    'cldbg: without "var", "set" is evaluated by gdb, which may be wrong about a kernel\'s '
    'variables. Use "set var" for them.\n'
)


class Dprintf(Speaker):
    """gdb hides its own from Python, so that markers could not stand in for one."""

    def __init__(self, variables: Variables, place: str, arguments: str) -> None:
        super().__init__(place)
        self.commands = f"printf {arguments}"
        self._variables = variables
        self._arguments = arguments

    def speak(self) -> None:
        scope = LiveScope(self._variables, gdb.selected_frame())
        if scope.function:  # Within a command, a call of the program's function hangs GDB 18.
            print_formatted(self._arguments, scope)
        else:
            gdb.execute(f"printf {self._arguments}")


class StopCommands:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._has_warned_of_set = False

    def install(self) -> None:
        for name in ("break", "tbreak"):
            replace(
                name, partial(self._break, name), gdb.COMMAND_BREAKPOINTS, gdb.COMPLETE_LOCATION
            )
        replace("dprintf", self._dprintf, gdb.COMMAND_BREAKPOINTS, gdb.COMPLETE_LOCATION)
        replace("condition", self._condition, gdb.COMMAND_BREAKPOINTS)
        self._session.internal.actions["bare-set"] = self._warn_of_set
        define_hook("hook-set", "bare-set")
        self._session.internal.actions["new-ui"] = lambda _: gdb.write(NEW_UI_NOTE)
        define_hook("hook-new-ui", "new-ui")

    def _warn_of_set(self, _: str) -> None:
        """A replacement of "set" would lose all its subcommands."""
        if not self._has_warned_of_set and self._session.variables.function_of(selected_frame()):
            self._has_warned_of_set = True
            gdb.write(BARE_SET_NOTE)

    def watch(self, command: str, argument: str, scope: Scope) -> None:
        text, condition = split_condition(split_options(argument)[1])
        if condition:
            type_of(condition, scope)
        kind = WATCH_KINDS[command]
        watch = quietly(lambda: Watch(self._session.watches, kind, text, scope.frame))
        watch.test = condition
        gdb.write(watch_title(watch) + "\n")

    def is_in_kernel(self, place: str) -> bool:
        if place.startswith("*"):
            return False  # No marker stands in for an address.
        variables, location = self._session.variables, parse_location(place)
        if not location.file and not re.fullmatch(r"[A-Za-z_]\w*", location.function):
            return variables.function_of(selected_frame()) is not None  # Such as "7" or "+1".
        return location.file.endswith(".cl") or bool(variables.programs.sites_at(location))

    def may_be_in_kernel(self, place: str) -> bool:
        """A place that gdb does not know may be in a kernel that is yet to be built."""
        return self.is_in_kernel(place) or not is_in_host_code(place)

    def _break(self, command: str, argument: str, from_tty: bool) -> None:
        """gdb would refuse a condition that it cannot evaluate itself."""
        place, condition = split_condition(f". {argument}")
        place = place[1:].strip()
        if not condition or not self.is_in_kernel(place):
            run_builtin(command, argument, from_tty)
            return
        place = re.sub(r"\s*-force-condition$", "", place)
        if is_loaded(place):
            run_builtin(command, place, from_tty)
            force_condition(user_breakpoints()[-1], condition)
        else:
            # GDB 13 soon disables a pending breakpoint that "condition" has changed.
            run_builtin(command, f"{place} -force-condition if {condition}", from_tty)

    def _condition(self, argument: str, from_tty: bool) -> None:
        number, _, condition = argument.replace("$bpnum", last_number(), 1).partition(" ")
        found = next((it for it in gdb.breakpoints() if str(it.number) == number), None)
        if isinstance(found, Watch):
            found.test = condition.strip()
        elif found and (isinstance(found, Speaker) or self.is_in_kernel(found.location or "*")):
            force_condition(found, condition.strip())
            if not condition.strip():
                gdb.write(f"Breakpoint {number} now unconditional.\n")
        else:
            run_builtin("condition", argument, from_tty)

    def _dprintf(self, argument: str, from_tty: bool) -> None:
        found = re.fullmatch(r'(.+?)\s*,\s*(".*)', argument)
        if not found or not self.may_be_in_kernel(found[1]):
            run_builtin("dprintf", argument, from_tty)
            return
        made = quietly(partial(Dprintf, self._session.variables, found[1], found[2]))
        gdb.write(f"Dprintf {made.number} at {made.location}.\n")


def is_loaded(place: str) -> bool:
    try:
        return not place or bool(gdb.decode_line(place)[1])
    except gdb.error:
        return False


def last_number() -> str:
    return str(gdb.convenience_variable("bpnum"))
