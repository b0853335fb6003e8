"""print, info locals, info args and backtrace, with the current work-item's values."""

from __future__ import annotations

import re
import shlex
from typing import Iterable, Iterator, NamedTuple

import gdb
from gdb.FrameDecorator import FrameDecorator  # type: ignore[import]

from .api import execute, untyped
from .expressions import split_options
from .programs import source_name
from .variables import Unavailable, Variables, own_symbols


def frame_variables(
    variables: Variables, frame: gdb.Frame, parameters: bool
) -> Iterator[tuple[str, gdb.Value | str]]:
    """The frame's parameters or else its locals, each with its value or why it has none."""
    function = variables.function_of(frame)
    visible = [it for it in variables.visible(frame) if it.is_parameter == parameters]
    for variable in sorted(visible, key=lambda it: (it.last_line, it.number)):
        try:
            yield variable.name, variables.pointer(variable, frame).dereference()
        except Unavailable as failure:
            yield variable.name, f"<{failure.cause}>"
    published = (
        {it.name for it in function.variables} if function and variables.work_item() else set()
    )
    for symbol in own_symbols(frame):
        is_hidden = symbol.name in published or (function and symbol.name.startswith("__ocl_dbg_"))
        if symbol.is_argument == parameters and not is_hidden:
            try:
                yield symbol.name, symbol.value(frame)
            except gdb.error as failure:
                yield symbol.name, f"<error reading variable: {failure}>"


class Print(gdb.Command):
    """Print the value of an expression.
    Usage: print [[OPTION]... --] [/FMT] [EXP]
    In a kernel, variables are those of the current work-item. "help call" and "help x" give
    the options and formats."""

    def __init__(self, variables: Variables) -> None:
        super().__init__("print", gdb.COMMAND_DATA, gdb.COMPLETE_EXPRESSION)
        self._variables = variables

    def invoke(self, argument: str, from_tty: bool) -> None:
        options, expression = split_options(argument)
        # "call" is gdb's own "print" under another name, but for a result of type void.
        bound = self._variables.bind(expression)
        is_void = re.fullmatch(r"\s*\$[A-Za-z_]\w*\s*", bound) and (
            gdb.parse_and_eval(bound).type.code == gdb.TYPE_CODE_VOID
        )
        if is_void:
            gdb.write("void\n")
        else:
            execute(f"call {options}{bound}")


class InfoVariables(gdb.Command):
    """The frame's local variables or arguments; in a kernel, those of the current work-item.
    Usage: info locals|args [-q] [-t TYPEREGEXP] [NAMEREGEXP]"""

    def __init__(self, variables: Variables, parameters: bool) -> None:
        super().__init__("info args" if parameters else "info locals", gdb.COMMAND_STACK)
        self._variables = variables
        self._parameters = parameters

    def invoke(self, argument: str, from_tty: bool) -> None:
        try:
            frame = gdb.selected_frame()
            words = shlex.split(argument.replace("\\", "\\\\"))
            quiet = "-q" in words
            words = [word for word in words if word not in ("-q", "--")]
            types = re.compile(words[1] if words[:1] == ["-t"] else "")
            names = re.compile(" ".join(words[2:] if words[:1] == ["-t"] else words))
        except (gdb.error, re.error, ValueError, IndexError) as failure:
            raise gdb.GdbError(str(failure)) from None
        lines = [
            f"{name} = {show(value)}\n"
            for name, value in frame_variables(self._variables, frame, self._parameters)
            if names.search(name) and types.search(str(getattr(value, "type", "")))
        ]
        what = ("matching " if words else "") + ("arguments" if self._parameters else "locals")
        none = f"No {what}.\n" if frame.function() else "No symbol table info available.\n"
        gdb.write("".join(lines) or ("" if quiet else none))


def show(value: gdb.Value | str) -> str:
    try:
        return value if isinstance(value, str) else value.format_string(deref_refs=True)
    except gdb.error as failure:
        return f"<error reading variable: {failure}>"


class Shown(NamedTuple):
    """A variable in the form that gdb asks of a frame decorator."""

    name: str
    content: gdb.Value

    def symbol(self) -> str:
        return self.name

    def value(self) -> gdb.Value:
        return self.content


class KernelFrame(FrameDecorator):  # type: ignore[misc]
    def __init__(self, base: FrameDecorator, variables: Variables) -> None:
        super().__init__(base)
        self._variables = variables

    def function(self) -> str:
        return source_name(self.inferior_frame())

    def _shown(self, parameters: bool) -> list[Shown]:
        found = frame_variables(self._variables, self.inferior_frame(), parameters)
        return [Shown(name, value) for name, value in found if not isinstance(value, str)]

    def frame_args(self) -> list[Shown]:
        return self._shown(True)

    def frame_locals(self) -> list[Shown]:
        return self._shown(False)


class KernelFrames:
    """A frame filter."""

    name = "cldbg"
    priority = 100

    def __init__(self, variables: Variables) -> None:
        self._variables = variables

    @property
    def enabled(self) -> bool:
        return self._variables.kernel_frame() is not None

    @enabled.setter
    def enabled(self, _: bool) -> None:
        raise gdb.GdbError('Use "backtrace -no-filters" to do without it.')

    def filter(self, frames: Iterable[FrameDecorator]) -> Iterator[FrameDecorator]:
        """Leaves out the runtime's frames, which wrap and call the kernel."""
        callee = None
        for frame in frames:
            real = frame.inferior_frame()
            function = self._variables.function_of(real)
            if callee and callee.is_kernel and function in (None, callee):
                return
            callee = function
            yield KernelFrame(frame, self._variables) if function else frame


def install(variables: Variables) -> None:
    Print(variables)
    InfoVariables(variables, parameters=False)
    InfoVariables(variables, parameters=True)
    untyped.frame_filters[KernelFrames.name] = KernelFrames(variables)
