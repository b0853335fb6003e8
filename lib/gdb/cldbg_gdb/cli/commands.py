"""The work-item command, its subcommands, and $global_id and its kin."""

from __future__ import annotations

import re
from itertools import groupby

import gdb

from ..api import execute, selected_frame
from ..core.expressions import replace_names, split_options
from ..core.group import Group, Member
from ..core.session import Session
from ..core.variables import Unavailable, Variables
from ..core.work_items import Id, WorkItem, format_id, parse_id
from .views import show

WRAPPED_COMMANDS = ("print", "output", "ptype", "whatis", "x", "set", "display")
WATCH_COMMANDS = ("watch", "rwatch", "awatch")
ID_FUNCTIONS = ("global_id", "local_id", "group_id", "local_size", "global_size")


def read_id(text: str) -> Id:
    work_item = parse_id(text)
    if not work_item:
        raise gdb.GdbError(f'"{text}" is not a global id X[,Y[,Z]]. Try "help work-item".')
    return work_item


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
        chosen = None if argument == "any" else read_id(argument)
        if self._control.choose(chosen):
            execute("continue")
        else:
            self._show()

    def _show(self) -> None:
        here, chosen = self._variables.work_item(), self._control.chosen
        if here:
            whole = format_id(here.global_size[: here.dimensions])
            group = format_id(here.local_size[: here.dimensions])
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


class GroupCommand(gdb.Command):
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
        members = Group(self._variables, state).evaluate(argument)
        for text in group_table(members, here):
            gdb.write(text + "\n")


def group_table(members: list[Member], here: WorkItem) -> list[str]:
    """Neighbours that show the same share a line. A star marks the current work-item."""
    lines = []
    for (is_current, text), run in groupby(
        members, lambda it: (it.work_item == here, state_of(it))
    ):
        ids = [format_id(it.work_item.global_id, here.dimensions) for it in run]
        label = ids[0] if len(ids) == 1 else f"{ids[0]} to {ids[-1]}"
        lines.append(f"{'*' if is_current else ' '} {label:<8} {text}")
    return lines


def state_of(member: Member) -> str:
    if member.site is None or member.value is None:
        return "<not started>"
    value = member.value
    text = f"<error: {value}>" if isinstance(value, gdb.error) else show(value)
    return f"line {member.site.first_line:<4} {text}"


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


def install(session: Session) -> None:
    WorkItemCommand(session)
    GroupCommand(session.variables)
    for name in WRAPPED_COMMANDS + WATCH_COMMANDS:
        Wrapped(name, session.variables)
    for name in ID_FUNCTIONS:
        IdFunction(name, session.variables)
    VariableFunction(session.variables)
