"""The commands in which an expression of a kernel's frame has all of OpenCL C.

gdb's other commands evaluate C, and "work-item COMMAND" hands them the evaluator's value. A replaced
command cannot call gdb's own, so only those are replaced for which a host's frame has another way.
"""

from __future__ import annotations

import contextlib
import re
from functools import partial
from typing import Callable

import gdb

from ..additions import Command, replace
from ..api import execute, untyped
from ..core.evaluator import Access, Refusal, Scope, bind, evaluate, type_of
from ..core.expressions import quoted, split_arguments, split_options
from ..core.functions import watched_place
from ..core.types import is_array, named_type
from ..core.view import KernelView, current, selected_scope
from .views import format_letter, incomplete_text

InKernel = Callable[[str, Scope], None]  # It is given the command's argument.
Watch = Callable[[int, str, Scope], None]  # The same, after the kind of watchpoint.

WATCH_KINDS = {"watch": gdb.WP_WRITE, "rwatch": gdb.WP_READ, "awatch": gdb.WP_ACCESS}


def print_by_gdb(argument: str) -> None:
    """ "call" is gdb's "print", but for saying nothing of a void value."""
    count = getattr(gdb, "history_count", lambda: None)  # GDB 11 lacks it.
    before = count()
    execute(f"call {argument}")
    if before is not None and count() == before:
        print_text("void")


def print_text(text: str) -> None:
    """For a value that the history cannot hold."""
    gdb.write(f"${gdb.add_history(gdb.parse_and_eval('$_cldbg_void'))} = {text}\n")


def print_value(argument: str, scope: Scope) -> None:
    options, expression = split_options(argument)
    bound = bind(expression, scope) if expression.strip() else ""
    if text := bound and incomplete_text(gdb.parse_and_eval(bound), options):
        print_text(text)
    else:
        print_by_gdb(f"{options} {bound}")


def write_value(value: gdb.Value, options: str) -> None:
    if letter := format_letter(options):
        gdb.write(value.format_string(format=letter))
        return
    kind = value.type.strip_typedefs()
    names_type = kind.code == gdb.TYPE_CODE_PTR and kind.target().unqualified().name != "char"
    gdb.write((f"({value.type}) " if names_type else "") + value.format_string(deref_refs=True))


def output_by_gdb(argument: str) -> None:
    options, expression = split_options(argument)
    write_value(gdb.parse_and_eval(expression), options)


def output_value(argument: str, scope: Scope) -> None:
    options, expression = split_options(argument)
    value = evaluate(expression, scope)
    if text := incomplete_text(value, options):
        gdb.write(text)
    else:
        write_value(value, options)


def assign_by_gdb(argument: str) -> None:
    gdb.parse_and_eval(argument)


def assign(argument: str, scope: Scope) -> None:
    evaluate(argument, scope)


def watch_by_gdb(kind: int, argument: str) -> None:
    found = re.fullmatch(r"-l(?:ocation)?\s+(.*?)(\s+(?:if|thread|mask)\b.*)?", argument)
    if found:
        argument = watched_place(found[1], gdb.parse_and_eval(found[1])) + (found[2] or "")
    untyped.Breakpoint(argument, gdb.BP_WATCHPOINT, kind)


def call(argument: str, scope: Scope) -> None:
    options, expression = split_options(argument)
    execute(f"call {options} {bind(expression, scope)}")


def examine(argument: str, scope: Scope) -> None:
    options, expression = split_options(argument)
    if not expression.strip():
        execute(f"x {argument}")
        return
    start = evaluate(expression, scope)
    gdb.set_convenience_variable("_cldbg_start", start.address if is_array(start.type) else start)
    if is_array(start.type) and start.address is None:
        raise Refusal(f'"{expression.strip()}" is not in memory.')
    execute(f"x {options} $_cldbg_start")
    last = gdb.convenience_variable("_")
    if last is not None and start.type.strip_typedefs().code == gdb.TYPE_CODE_PTR:
        try:
            scope.check_access(int(start), int(last), 1, Access.READ)
        except Refusal as refusal:
            gdb.write(f"cldbg: {refusal}\n")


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
    execute("printf " + ", ".join(words))


def display(argument: str, scope: Scope) -> None:
    options, expression = split_options(argument)
    type_of(expression, scope)
    execute(f"display {options} $opencl({quoted(expression.strip())})", from_tty=True)


def names_type(text: str, scope: Scope) -> bool:
    name = re.sub(r"\b(const|volatile)\b", "", text).strip()
    with contextlib.suppress(gdb.error):
        return bool(named_type(name, scope.block)) and scope.variable(name) is None
    return False


def show_type(command: str, argument: str, scope: Scope) -> None:
    options, expression = split_options(argument)
    if not expression.strip() or names_type(expression, scope):
        execute(f"{command} {argument}")
        return
    if expression.rstrip().endswith("*"):
        expression = f"({expression}) 0"
    pointer = gdb.Value(0).cast(type_of(expression, scope).pointer())
    gdb.set_convenience_variable("_cldbg_typed", pointer)
    execute(f"{command} {options} *$_cldbg_typed")


class DataCommands:
    def __init__(self, view: KernelView, watch: Watch) -> None:
        self._view = view
        self._in_kernel: dict[str, InKernel] = {
            "print": print_value,
            "output": output_value,
            "set variable": assign,
            **{name: partial(watch, kind) for name, kind in WATCH_KINDS.items()},
            **{name: partial(show_type, name) for name in ("ptype", "whatis")},
            "call": call,
            "x": examine,
            "printf": print_formatted,
            "display": display,
        }
        self._elsewhere: dict[str, Callable[[str], None]] = {
            "print": print_by_gdb,
            "output": output_by_gdb,
            "set variable": assign_by_gdb,
            **{name: partial(watch_by_gdb, kind) for name, kind in WATCH_KINDS.items()},
        }

    def install(self) -> None:
        for name in self._elsewhere:
            kind = gdb.COMMAND_BREAKPOINTS if name in WATCH_KINDS else gdb.COMMAND_DATA
            replace(name, partial(self._run, name), kind)
        for name in self._in_kernel:
            help_text = f'Like "{name}", with all of OpenCL C, and only in a work-item.'
            Command(
                f"work-item {name.split()[0]}", partial(self._run_in_work_item, name), help_text
            )

    def _run(self, name: str, argument: str) -> None:
        if scope := selected_scope(self._view):
            self._in_kernel[name](argument, scope)
        elif name in self._elsewhere:
            self._elsewhere[name](argument)
        else:
            execute(f"{name} {argument}")

    def _run_in_work_item(self, name: str, argument: str) -> None:
        current(self._view)
        if name == "set variable":
            argument = re.sub(r"^var(iable)?\s+(?=[\w(*])", "", argument)
        self._run(name, argument)
