"""Displays of a kernel's expressions. They take their numbers from gdb's own, which stay gdb's."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import partial

import gdb

from ..api import output_of
from ..core.evaluator import Scope, bind, type_of
from ..core.expressions import has_names, split_options
from ..core.view import KernelView, selected_scope
from .builtins import builtin, replace, run_builtin
from .views import incomplete_text

LISTING_HEAD = "Auto-display expressions now in effect:\nNum Enb Expression\n"


@dataclass
class Display:
    format: str  # Such as "/x", or empty.
    expression: str
    function: str
    is_enabled: bool = True

    def label(self) -> str:
        return f"{self.format} {self.expression}".lstrip()

    def examines(self) -> bool:
        """As in gdb, a count, a size and two of the formats mean "x"."""
        return bool(re.search("[0-9bhwgis]", self.format))


def own_listing() -> dict[int, str]:
    lines = output_of(builtin("info display", "")).splitlines()
    return {int(it.partition(":")[0]): it for it in lines if it[:1].isdigit()}


def take_number() -> int:
    output_of(builtin("display", "0"))
    number = max(own_listing())
    run_builtin("undisplay", str(number))
    return number


def value_text(display: Display, scope: Scope) -> str:
    try:
        bound = bind(display.expression, scope)
        command = builtin("x" if display.examines() else "output", f"{display.format} {bound}")
        text = None if display.examines() else incomplete_text(bound, display.format)
        return text or output_of(command).rstrip("\n")
    except (gdb.error, gdb.GdbError) as failure:
        return f"<error: {failure}>"


class Displays:
    def __init__(self, view: KernelView) -> None:
        self._view = view
        self._displays: dict[int, Display] = {}

    def install(self) -> None:
        for name in ("undisplay", "delete display", "enable display", "disable display"):
            replace(name, partial(self._change, name), completer=gdb.COMPLETE_NONE)
        replace("info display", self._list, gdb.COMMAND_STATUS, gdb.COMPLETE_NONE)

    def add(self, argument: str, scope: Scope) -> None:
        options, expression = split_options(argument)
        if not expression.strip():
            self.show_all()
        elif not has_names(expression):
            run_builtin("display", argument, from_tty=True)
        else:
            type_of(expression, scope)
            function = self._view.name_of(scope.frame)
            number = take_number()
            self._displays[number] = Display(options.strip(), expression.strip(), function)
            self._show(number, scope)

    def show(self) -> None:
        """Those of the selected frame's function whose variables are in scope."""
        scope = selected_scope(self._view) if self._displays else None
        if not scope:
            return
        for number, display in self._displays.items():
            if display.is_enabled and display.function == self._view.name_of(scope.frame):
                self._show(number, scope)

    def show_all(self) -> None:
        """With gdb's own."""
        run_builtin("display", "")
        self.show()

    def _show(self, number: int, scope: Scope) -> None:
        display = self._displays[number]
        try:
            type_of(display.expression, scope)
        except gdb.GdbError:
            return
        head = f"x{display.label()}\n" if display.examines() else f"{display.label()} = "
        gdb.write(f"{number}: {head}{value_text(display, scope)}\n")

    def _change(self, command: str, argument: str, from_tty: bool) -> None:
        if not argument:
            run_builtin(command, "", from_tty)
        numbers = list(self._displays) if not argument else []
        for word in argument.split():
            found = re.fullmatch(r"(\d+)(?:-(\d+))?", word)
            named = range(int(found[1]), int(found[2] or found[1]) + 1) if found else range(0)
            own = [it for it in self._displays if it in named]
            others = [str(it) for it in own_listing() if it in named] if own else [word]
            if others:
                run_builtin(command, " ".join(others), from_tty)
            numbers += own
        for number in set(numbers):
            if command.endswith("able display"):
                self._displays[number].is_enabled = command == "enable display"
            else:
                del self._displays[number]

    def _list(self, argument: str, from_tty: bool) -> None:
        if not self._displays:
            run_builtin("info display", argument, from_tty)
            return
        lines = own_listing()
        for number, it in self._displays.items():
            lines[number] = f"{number}:   {'y' if it.is_enabled else 'n'}  {it.label()}"
        gdb.write(LISTING_HEAD + "".join(f"{lines[it]}\n" for it in sorted(lines)))
