"""The extension's commands, and what it prints."""

from __future__ import annotations

from ..core import functions
from ..core.view import KernelView
from . import commands, frames, printing, views
from .buffers import BufferCommands
from .data_commands import DataCommands, Watch


def install_commands(view: KernelView, watch: Watch) -> None:
    """Those that a live session and a replay share."""
    commands.install(view)
    functions.install(view)
    views.install()
    frames.install()
    printing.install()
    DataCommands(view, watch).install()
    BufferCommands(view).install()
