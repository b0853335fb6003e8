"""info locals, info args and backtrace, with the current work-item's values."""

from __future__ import annotations

import re
import shlex
from typing import Callable, Iterable, Iterator, NamedTuple

import gdb
from gdb.FrameDecorator import FrameDecorator  # type: ignore[import]

from ..api import untyped
from ..core.variables import Reading, Unavailable, Variables
from ..core.view import KernelView

# In a replay, some of a value's bytes may be unavailable, and gdb reads a value whole or not at all.
# Each of these is given a value and a format's letter, and has a text for such a value, or None.
incomplete_texts: list[Callable[[gdb.Value, str], str | None]] = []


def incomplete_text(bound: str, options: str) -> str | None:
    """For an expression from evaluator.bind, under the OPTIONS of "print"."""
    letter = "".join(re.findall("/([xzduotacf])", options)[:1])
    texts = (text_of(gdb.parse_and_eval(bound), letter) for text_of in incomplete_texts)
    return next(texts, None)


def show(value: gdb.Value | gdb.GdbError | gdb.error) -> str:
    if isinstance(value, Unavailable):
        return f"<{value.cause}>"
    if isinstance(value, gdb.GdbError):
        return f"<error: {value}>"
    if isinstance(value, gdb.error):
        return f"<error reading variable: {value}>"
    try:
        text = next((text_of(value, "") for text_of in incomplete_texts), None)
        return text or value.format_string(deref_refs=True)
    except gdb.error as failure:
        return show(failure)


def brief(reading: Reading) -> str:
    """An argument as it stands in the line that names a frame."""
    if not isinstance(reading.value, gdb.Value):
        return show(reading.value)
    code = reading.value.type.strip_typedefs().code
    if code == gdb.TYPE_CODE_PTR:
        return f"{int(reading.value):#x}"
    if code in (gdb.TYPE_CODE_ARRAY, gdb.TYPE_CODE_STRUCT, gdb.TYPE_CODE_UNION):
        return "..."
    return show(reading.value)


class Selection:
    """The arguments of "info locals": [-q] [-t TYPEREGEXP] [NAMEREGEXP]."""

    def __init__(self, argument: str) -> None:
        words = shlex.split(argument.replace("\\", "\\\\"))
        self.is_quiet = "-q" in words
        words = [word for word in words if word not in ("-q", "--")]
        self.has_patterns = bool(words)
        types = ""
        if words[:1] == ["-t"]:
            types, words = words[1], words[2:]
        self._types, self._names = re.compile(types), re.compile(" ".join(words))

    def includes(self, reading: Reading) -> bool:
        type_name = str(reading.value.type) if isinstance(reading.value, gdb.Value) else ""
        return bool(self._names.search(reading.name) and self._types.search(type_name))


class InfoVariables(gdb.Command):
    """The frame's local variables or arguments; in a kernel, those of the current work-item.
    Usage: info locals|args [-q] [-t TYPEREGEXP] [NAMEREGEXP]"""

    def __init__(self, view: KernelView, parameters: bool) -> None:
        super().__init__("info args" if parameters else "info locals", gdb.COMMAND_STACK)
        self._view = view
        self._parameters = parameters

    def invoke(self, argument: str, from_tty: bool) -> None:
        try:
            frame, selection = gdb.selected_frame(), Selection(argument)
        except (gdb.error, re.error, ValueError, IndexError) as failure:
            raise gdb.GdbError(str(failure)) from None
        readings = list(filter(selection.includes, self._view.read_all(frame, self._parameters)))
        for reading in readings:
            gdb.write(f"{reading.name} = {show(reading.value)}\n")
        if readings or selection.is_quiet:
            return
        what = "arguments" if self._parameters else "locals"
        if not frame.function():
            gdb.write("No symbol table info available.\n")
        elif selection.has_patterns:
            gdb.write(f"No matching {what}.\n")
        else:
            gdb.write(f"No {what}.\n")


class Name(str):
    """gdb takes a string for a symbol, but its DAP server takes only what is like a symbol."""

    @property
    def print_name(self) -> str:
        return str(self)


class Shown(NamedTuple):
    """A variable in the form that gdb asks of a frame decorator."""

    name: str
    content: gdb.Value

    def symbol(self) -> str:
        return Name(self.name)

    def value(self) -> gdb.Value:
        return self.content


class KernelFrame(FrameDecorator):  # type: ignore[misc]
    def __init__(self, base: FrameDecorator, variables: Variables, shows_causes: bool) -> None:
        super().__init__(base)
        self._variables = variables
        self._shows_causes = shows_causes

    def function(self) -> str:
        return self._variables.name_of(self.inferior_frame())

    def _shown(self, parameters: bool) -> list[Shown]:
        shown = []
        for name, value in self._variables.read_all(self.inferior_frame(), parameters):
            if isinstance(value, gdb.Value):
                shown.append(Shown(name, value))
            elif self._shows_causes:
                shown.append(Shown(name, gdb.Value(show(value))))
        return shown

    def frame_args(self) -> list[Shown]:
        return self._shown(True)

    def frame_locals(self) -> list[Shown]:
        return self._shown(False)


class KernelFrames:
    """A frame filter."""

    name = "cldbg"
    priority = 100

    def __init__(self, variables: Variables, shows_causes: bool) -> None:
        self._variables = variables
        self._shows_causes = shows_causes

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
            yield KernelFrame(frame, self._variables, self._shows_causes) if function else frame


def install(view: KernelView) -> None:
    InfoVariables(view, parameters=False)
    InfoVariables(view, parameters=True)


def filter_frames(variables: Variables, shows_causes: bool) -> None:
    """SHOWS_CAUSES lists a variable without a value too, with the cause as a string."""
    untyped.frame_filters[KernelFrames.name] = KernelFrames(variables, shows_causes)
