"""A frame filter. gdb's own "backtrace full" would show an error for what is unavailable."""

from __future__ import annotations

from typing import Iterable, Iterator

import gdb
from gdb.FrameDecorator import FrameDecorator  # type: ignore[import]

from ..api import untyped
from ..cli.views import Shown
from ..editors.dap import Cause
from . import unavailable
from .view import ReplayView


class ReplayFrame(FrameDecorator):  # type: ignore[misc]
    def __init__(self, base: FrameDecorator, view: ReplayView, uses_texts: bool) -> None:
        super().__init__(base)
        self._view = view
        self._uses_texts = uses_texts

    def _shown(self, parameters: bool) -> Iterator[Shown]:
        for name, value in self._view.read_all(self.inferior_frame(), parameters):
            assert isinstance(value, gdb.Value)
            text = unavailable.text_of(value) if self._uses_texts else None
            yield Shown(name, gdb.Value(text) if text else value)

    def frame_args(self) -> list[Shown]:
        return list(self._shown(True))

    def frame_locals(self) -> list[Shown]:
        return list(self._shown(False))


class ReplayFrames:
    """With USES_TEXTS, a string stands for each value that gdb cannot read whole."""

    name = "cldbg"
    priority = 100
    enabled = True

    def __init__(self, view: ReplayView, uses_texts: bool) -> None:
        self._view = view
        self._uses_texts = uses_texts

    def filter(self, frames: Iterable[FrameDecorator]) -> Iterator[FrameDecorator]:
        return (ReplayFrame(it, self._view, self._uses_texts) for it in frames)


def text_printer(value: gdb.Value) -> Cause | None:
    """Shows those strings without quotes."""
    if value.address is not None or not str(value.type).startswith("char ["):
        return None
    text = value.string(errors="replace")
    return Cause(text) if "<unavailable: " in text or text.startswith("<an opaque ") else None


def install(view: ReplayView, uses_texts: bool) -> None:
    untyped.frame_filters[ReplayFrames.name] = ReplayFrames(view, uses_texts)
    untyped.pretty_printers.append(text_printer)
