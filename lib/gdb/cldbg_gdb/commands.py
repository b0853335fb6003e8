"""The work-item command, its subcommands, and $global_id and its kin."""

from __future__ import annotations

import os
import re
from collections import Counter
from itertools import groupby

import gdb

from .api import execute, is_running, selected_frame
from .expressions import replace_names, split_options
from .libraries import LazyCompilerSymbols
from .programs import Variable
from .session import Session
from .state import Id, WorkItem, format_id
from .variables import Unavailable, Variables, bind_pointer
from .views import show

WRAPPED_COMMANDS = ("print", "output", "ptype", "whatis", "x", "set", "display")
WATCH_COMMANDS = ("watch", "rwatch", "awatch")
ID_FUNCTIONS = ("global_id", "local_id", "group_id", "local_size", "global_size")


def parse_id(text: str) -> Id:
    if not re.fullmatch(r"\d{1,18}( *, *\d{1,18}){0,2}", text):
        raise gdb.GdbError(f'"{text}" is not a global id X[,Y[,Z]]. Try "help work-item".')
    return (*map(int, text.split(",")), 0, 0)[:3]


def current(variables: Variables) -> WorkItem:
    work_item = variables.work_item()
    if not work_item:
        raise gdb.GdbError("The selected thread is not in a known work-item.")
    return work_item


class WorkItemCommand(gdb.Command):
    """Show or choose the work-item.
    Usage: work-item            show the global, local and group id
           work-item X[,Y[,Z]]  choose one by its global id, and run on to this line in it
           work-item any        let breakpoints stop in every work-item
    Breakpoints stop only in the chosen work-item. Steps stay with the current one."""

    def __init__(self, session: Session) -> None:
        super().__init__("work-item", gdb.COMMAND_RUNNING, gdb.COMPLETE_COMMAND, True)
        self._control = session.control
        self._variables = session.variables

    def invoke(self, argument: str, from_tty: bool) -> None:
        self.dont_repeat()
        if not argument:
            self._show()
            return
        chosen = None if argument == "any" else parse_id(argument)
        here = self._variables.work_item()
        self._control.choose(chosen)
        if chosen and here and here.global_id != chosen:
            self._run_on()
        else:
            self._control.has_stopped = here is not None
            self._show()

    def _run_on(self) -> None:
        frame, site = self._variables.kernel_frame(), self._variables.running_site()
        function = self._variables.function_of(frame)
        if frame and function and site and site.first_line != frame.find_sal().line:
            site = function.site_for(frame.find_sal().line)
        self._control.goals = {site} if site else set()
        execute("continue")

    def _show(self) -> None:
        here, chosen = self._variables.work_item(), self._control.chosen
        if here:
            sizes = (format_id(it, here.dimensions) for it in (here.global_size, here.local_size))
            whole, group = (",".join(it.split(",")[: here.dimensions]) for it in sizes)
            gdb.write(f"Work-item {here}; global size {whole}, local size {group}.\n")
        if not here or chosen != here.global_id:
            which = f"work-item {format_id(chosen)}" if chosen else "any work-item"
            gdb.write(f"Breakpoints stop in {which}.\n")


class Wrapped(gdb.Command):
    def __init__(self, name: str, variables: Variables) -> None:
        self.__doc__ = f'Run "{name}" with the variables of the current work-item.'
        super().__init__(f"work-item {name}", gdb.COMMAND_DATA, gdb.COMPLETE_EXPRESSION)
        self._name = name
        self._variables = variables

    def invoke(self, argument: str, from_tty: bool) -> None:
        current(self._variables)
        options, expression = split_options(argument)
        if self._name == "display":
            expression = replace_names(expression, self._bind_late)
        elif self._name == "set":
            options = "variable "
            expression = self._variables.bind(re.sub(r"^var(iable)?\s+(?=[\w(*])", "", expression))
        elif self._name != "print":
            expression = self._variables.bind(expression)
        if self._name in WATCH_COMMANDS:
            options = "-location "
        execute(f"{self._name} {options}{expression}")

    def _bind_late(self, name: str) -> str | None:
        return f'$var("{name}")' if self._variables.find(name, selected_frame()) else None


class Group(gdb.Command):
    """Show an expression for each work-item of the current group.
    Usage: work-item group EXPRESSION
    Work-items take turns between barriers, so each comes with the last line that it began."""

    def __init__(self, variables: Variables) -> None:
        super().__init__("work-item group", gdb.COMMAND_DATA, gdb.COMPLETE_EXPRESSION)
        self._variables = variables

    def invoke(self, argument: str, from_tty: bool) -> None:
        here, state = current(self._variables), self._variables.state
        if not argument or not state:
            raise gdb.GdbError("Usage: work-item group EXPRESSION")
        try:
            gdb.execute(f"whatis {self._variables.bind(argument)}", to_string=True)
        except gdb.error as failure:
            raise gdb.GdbError(str(failure)) from None
        if re.search(r"\$(global|local)_id\b", argument):
            raise gdb.GdbError("$global_id and $local_id mean the current work-item only.")
        rows = range(state.get("row_count"))
        self._owners: dict[Variable, Counter[int]] = {}
        self._found: dict[str, Variable | None] = {}
        lines = [(row, self._describe(argument, row, here)) for row in rows]
        for text, run in groupby(lines, key=lambda it: it[1]):
            alike = [row for row, _ in run]
            ends = [state.work_item(row).global_id for row in sorted({alike[0], alike[-1]})]
            label = " to ".join(format_id(it, here.dimensions) for it in ends)
            gdb.write(f"{text[0]} {label:<8} {text[1:]}\n")

    def _describe(self, expression: str, row: int, here: WorkItem) -> str:
        assert self._variables.state
        number = self._variables.state.last_site(row)
        site = None if number is None else self._variables.programs.site(number)
        if not site:
            return " <not started>"
        try:
            bound = replace_names(expression, lambda name: self._bind(name, row, here))
            value = show(gdb.parse_and_eval(bound))
        except Unavailable as failure:
            value = f"<{failure.cause}>"
        except gdb.error as failure:
            value = f"<error: {failure}>"
        return f"{'*' if row == here.row else ' '}line {site.first_line:<4} {value}"

    def _bind(self, name: str, row: int, here: WorkItem) -> str | None:
        frame, state = gdb.selected_frame(), self._variables.state
        if name not in self._found:
            self._found[name] = self._variables.find(name, frame)
        variable = self._found[name]
        if not variable or not state:
            return None
        if not variable.is_private:
            return bind_pointer(name, self._variables.pointer(variable, frame))
        if variable not in self._owners:
            published = (
                state.variable(variable.number, it) for it in range(state.get("row_count"))
            )
            self._owners[variable] = Counter(it[0] for it in published if it)
        pointer = self._variables.pointer(variable, frame, row)
        # Where work-items use one place in turn, it holds only the current one's value.
        function = self._variables.function_of(frame)
        outlives_turn = function and (function.is_kernel or function.has_barriers)
        is_kept = outlives_turn and self._owners[variable][int(pointer)] == 1
        if row != here.row and not is_kept:
            raise Unavailable(name, "not kept by the runtime")
        return bind_pointer(name, pointer)


class IdFunction(gdb.Function):
    def __init__(self, name: str, variables: Variables) -> None:
        self.__doc__ = f"${name}(D) is what get_{name}(D) returns in the current work-item."
        super().__init__(name)
        self._name = name
        self._variables = variables

    def invoke(self, *dimension: gdb.Value) -> int:
        if len(dimension) != 1 or not 0 <= int(dimension[0]) <= 2:
            raise gdb.GdbError(f"${self._name} takes one dimension: 0, 1 or 2.")
        return int(getattr(current(self._variables), self._name)[int(dimension[0])])


class VariableFunction(gdb.Function):
    """$var("NAME") is the current work-item's variable NAME, wherever gdb takes an expression."""

    def __init__(self, variables: Variables) -> None:
        super().__init__("var")
        self._variables = variables

    def invoke(self, *name: gdb.Value) -> gdb.Value:
        if len(name) != 1:
            raise gdb.GdbError('Usage: $var("NAME")')
        frame = gdb.selected_frame()
        variable = self._variables.find(name[0].string(), frame)
        if not variable:
            raise Unavailable(name[0].string(), "no variable of this frame")
        return self._variables.pointer(variable, frame).dereference()


class Internal(gdb.Command):
    """For cldbg's own hooks and for "cldbg debug"."""

    def __init__(self, session: Session) -> None:
        super().__init__("cldbg-internal", gdb.COMMAND_MAINTENANCE)
        self._session = session

    def invoke(self, argument: str, from_tty: bool) -> None:
        action, _, rest = argument.partition(" ")
        try:
            getattr(self, "_" + action.replace("-", "_"))(rest)
        except gdb.error as failure:
            raise gdb.GdbError(str(failure)) from None

    def _before(self, command: str) -> None:
        if gdb.selected_thread() and not is_running():
            self._session.control.before(command)

    def _carry_on(self, _: str) -> None:
        if not is_running():
            self._session.control.carry_on()

    def _prepare(self, kind: str) -> None:
        for setting in ("print thread-events", "print inferior-events"):
            gdb.execute(f"set {setting} off")
        if kind == "kernel":
            # The host is cldbg's runner, and the C library's debug file is large.
            gdb.execute("set debug-file-directory")
        LazyCompilerSymbols()
        gdb.execute("define hook-quit\ncldbg-internal quit\nend")

    def _choose(self, work_item: str) -> None:
        self._session.control.choose(parse_id(work_item))

    def _break(self, where: str) -> None:
        if not where:
            self._session.control.stops_at_start = True
        elif re.fullmatch(r"\w+", where.split()[0]):
            self._session.awaited.append(where)
        else:
            gdb.execute(f"break {where}", to_string=True)

    def _require_stop(self, least_status: str) -> None:
        """In batch mode, the user's commands are meant for a stop."""
        if not gdb.selected_thread():
            status = self._session.exit_status
            gdb.execute(f"quit {2 if status is None else max(status, int(least_status))}")

    def _run_to_end(self, _: str) -> None:
        self._session.control.stops_at_start = False
        self._session.control.has_stopped = True
        gdb.execute("delete")
        while gdb.selected_thread():
            try:
                gdb.execute("continue")
            except gdb.error:
                # gdb may lose track of threads that a signal is killing, and then cannot quit.
                gdb.flush()
                os._exit(128 + self._session.last_signal)

    def _quit(self, _: str) -> None:
        """With the program's status, if it has ended."""
        if self._session.exit_status and not gdb.selected_thread():
            gdb.execute(f"quit {self._session.exit_status}")


def install(session: Session) -> None:
    WorkItemCommand(session)
    Group(session.variables)
    for name in WRAPPED_COMMANDS + WATCH_COMMANDS:
        Wrapped(name, session.variables)
    for name in ID_FUNCTIONS:
        IdFunction(name, session.variables)
    VariableFunction(session.variables)
    Internal(session)
