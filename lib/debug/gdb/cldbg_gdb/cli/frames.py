"""A frame filter, for "backtrace" and for editors that ask for one."""

from __future__ import annotations

from typing import Iterable, Iterator, NamedTuple

import gdb
from gdb.FrameDecorator import FrameDecorator  # type: ignore[import]

from ..api import is_in_skeleton, selected_frame, untyped
from ..core.variables import read_all
from .views import incomplete_text

LAUNCHER = "cldbg_launch"  # The skeleton's function that calls the kernels.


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
    """Its locals are in the order of the source. A text stands for a value that gdb cannot read."""

    keeps_compounds = False  # An editor can expand those, and read their parts one by one.

    def _shown(self, parameters: bool) -> Iterator[Shown]:
        for name, value in read_all(self.inferior_frame(), parameters):
            if isinstance(value, gdb.Value):
                yield Shown(name, self.readable(value))

    @classmethod
    def readable(cls, value: gdb.Value) -> gdb.Value:
        text = incomplete_text(value)
        is_kept = not text or (cls.keeps_compounds and text.startswith("{"))
        return value if is_kept else gdb.Value(text or "")

    def frame_args(self) -> list[Shown]:
        return list(self._shown(True))

    def frame_locals(self) -> list[Shown]:
        return list(self._shown(False))


class KernelFrames:
    name = "cldbg"
    priority = 100

    @property
    def enabled(self) -> bool:
        frame = selected_frame()
        return bool(frame and (is_in_skeleton(int(frame.pc())) or frame.name() == LAUNCHER))

    @enabled.setter
    def enabled(self, _: bool) -> None:
        raise gdb.GdbError('Use "backtrace -no-filters" to do without it.')

    def filter(self, frames: Iterable[FrameDecorator]) -> Iterator[FrameDecorator]:
        return (KernelFrame(it) for it in frames if it.inferior_frame().name() != LAUNCHER)


def install() -> None:
    untyped.frame_filters[KernelFrames.name] = KernelFrames()
