"""The extension's commands, and what it prints."""

from __future__ import annotations

from ..core.view import KernelView
from . import commands, printing, views
from .data_commands import DataCommands, Watch, watch_location
from .displays import Displays


def install_commands(view: KernelView, watch: Watch = watch_location) -> Displays:
    """Those that need nothing but VIEW. The caller shows the displays at each stop."""
    commands.install(view)
    views.install(view)
    printing.install()
    data_commands = DataCommands(view, watch)
    data_commands.install()
    return data_commands.displays
