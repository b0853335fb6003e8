"""Work-items for GDB. docs/debug.md is the manual, and ../markers.cl the kernel's side."""

from __future__ import annotations

from pathlib import Path

from . import editors
from .cli import install_commands, startup, views
from .cli.buffers import BufferCommands
from .cli.frames import FrameCommands
from .cli.reports import Reports
from .cli.stop_commands import StopCommands
from .core import evaluator, runtime
from .core.live_view import LiveView
from .core.session import Session
from .core.variables import Variables
from .editors import dap, dap_stops, mi_stops

_sessions: list[Session] = []


def install(layer: Path) -> None:
    if _sessions:
        return
    runtime.load(layer.with_name("cldbg-runtimes.txt"))
    evaluator.load(layer.parent)
    variables = Variables()
    reports = Reports(variables, dap.write_to_console if editors.speaks_dap() else None)
    session = Session(layer, variables, reports)
    _sessions.append(session)
    view, stop_commands = LiveView(session.control), StopCommands(session)
    reports.displays = install_commands(view, stop_commands.watch)
    stop_commands.install()
    BufferCommands(variables).install()
    views.filter_frames(variables, shows_causes=editors.speaks_dap())
    startup.install(session)
    if requests := editors.install(view):
        mi_stops.Stops(session, requests, stop_commands)
    elif editors.speaks_dap():
        dap_stops.Stops(session, view, stop_commands)
    else:
        FrameCommands(variables).install(session.internal)
