"""gdb's commands that take an expression. In a kernel's frame, it has OpenCL C's meaning."""

from __future__ import annotations

import contextlib
import re
from functools import partial
from typing import Callable

import gdb

from ..api import output_of
from ..core.evaluator import Access, Refusal, Scope, bind, evaluate, type_of
from ..core.expressions import split_arguments, split_options
from ..core.view import KernelView, selected_scope
from .builtins import Command, replace, run_builtin
from .commands import current
from .displays import Displays
from .views import incomplete_text

InKernel = Callable[[str, Scope], None]  # It is given the command's argument.
Watch = Callable[[str, str, Scope], None]  # The same, after the command's name.

WATCH_COMMANDS = ("watch", "rwatch", "awatch")


def show_value(command: str, argument: str, scope: Scope) -> None:
    options, expression = split_options(argument)
    bound = bind(expression, scope) if expression.strip() else ""
    text = bound and incomplete_text(bound, options)
    if not text:
        run_builtin(command, f"{options} {bound}")
    elif command == "output":
        gdb.write(text)
    else:  # The history cannot hold such a value.
        gdb.write(f"${gdb.add_history(gdb.parse_and_eval('$_cldbg_void'))} = {text}\n")


def examine(argument: str, scope: Scope) -> None:
    options, expression = split_options(argument)
    if not expression.strip():
        run_builtin("x", argument)
        return
    start = evaluate(expression, scope)
    gdb.set_convenience_variable("_cldbg_start", start.address if is_array(start.type) else start)
    if is_array(start.type) and start.address is None:
        raise Refusal(f'"{expression.strip()}" is not in memory.')
    run_builtin("x", f"{options} $_cldbg_start")
    last = gdb.convenience_variable("_")
    if last is not None and start.type.strip_typedefs().code == gdb.TYPE_CODE_PTR:
        try:
            scope.check_access(int(start), int(last), 1, Access.READ)
        except Refusal as refusal:
            gdb.write(f"cldbg: {refusal}\n")


def is_array(kind: gdb.Type) -> bool:
    return kind.strip_typedefs().code == gdb.TYPE_CODE_ARRAY


def assign(argument: str, scope: Scope) -> None:
    evaluate(argument, scope)


def print_formatted(argument: str, scope: Scope) -> None:
    format_text, *expressions = split_arguments(argument)
    words = [format_text]
    for expression in expressions:
        is_text = expression.startswith('"')
        if not is_text and not re.search("%[-.0-9]*[sV]", format_text):
            kind = type_of(expression, scope)
            if is_array(kind):
                raise Refusal(f'printf has no conversion for "{expression}", which is a {kind}.')
        words.append(expression if is_text else bind(expression, scope))
    run_builtin("printf", ", ".join(words))


def names_type(text: str, scope: Scope) -> bool:
    name = re.sub(r"\b(const|volatile)\b|[*\s]+$", "", text).strip()
    with contextlib.suppress(gdb.error):
        return bool(gdb.lookup_type(name, scope.frame.block())) and scope.variable(name) is None
    return False


def show_type(command: str, argument: str, scope: Scope) -> None:
    options, expression = split_options(argument)
    if not expression.strip() or names_type(expression, scope):
        run_builtin(command, argument)
        return
    pointer = gdb.Value(0).cast(type_of(expression, scope).pointer())
    gdb.set_convenience_variable("_cldbg_typed", pointer)
    run_builtin(command, f"{options} *$_cldbg_typed")


def watch_location(command: str, argument: str, scope: Scope) -> None:
    run_builtin(command, "-location " + bind(split_options(argument)[1], scope))


class DataCommands:
    def __init__(self, view: KernelView, watch: Watch) -> None:
        self._view = view
        self._last_examined = ""
        self.displays = Displays(view)
        self._in_kernel: dict[str, InKernel] = {
            **{it: partial(show_value, it) for it in ("print", "call", "output")},
            **{it: partial(show_type, it) for it in ("ptype", "whatis")},
            **{it: partial(watch, it) for it in WATCH_COMMANDS},
            "x": examine,
            "printf": print_formatted,
            "display": self.displays.add,
            "set variable": assign,
        }

    def install(self) -> None:
        self.displays.install()
        for name in self._in_kernel:
            replace(name, partial(self._run, name))
            word = name.split()[0]
            help_text = f'The same as "{name}", but only in a work-item.'
            action = partial(self._run_in_work_item, name)
            Command(
                f"work-item {word}", action, help_text, gdb.COMMAND_DATA, gdb.COMPLETE_EXPRESSION
            )

    def _run(self, name: str, argument: str, from_tty: bool) -> None:
        if name == "x" and from_tty and self._is_repeated():
            argument = ""
        if scope := selected_scope(self._view):
            self._in_kernel[name](argument, scope)
        else:
            run_builtin(name, argument, from_tty)

    def _is_repeated(self) -> bool:
        """After "x", an empty line goes on in memory. It is the one that adds no history."""
        before, self._last_examined = self._last_examined, output_of("show commands")
        return before == self._last_examined and bool(re.search(r"\d +x\b.*\n\Z", before))

    def _run_in_work_item(self, name: str, argument: str, from_tty: bool) -> None:
        current(self._view)
        if name == "set variable":
            argument = re.sub(r"^var(iable)?\s+(?=[\w(*])", "", argument)
        self._run(name, argument, from_tty)
