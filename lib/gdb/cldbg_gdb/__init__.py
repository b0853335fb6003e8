"""Work-items for GDB. docs/debug.md is the manual, and ../markers.cl the kernel's side."""

from __future__ import annotations

from pathlib import Path

from .cli import commands, printing, startup, views
from .cli.reports import Reports
from .core import evaluator, runtime
from .core.live_scope import selected_scope
from .core.session import Session
from .core.variables import Variables

_sessions: list[Session] = []


def install(layer: Path) -> None:
    if _sessions:
        return
    runtime.load(layer.with_name("cldbg-runtimes.txt"))
    evaluator.load(layer.parent)
    variables = Variables()
    session = Session(layer, variables, Reports(variables))
    _sessions.append(session)
    commands.install(session)
    startup.install(session)
    views.install(variables)
    printing.install(lambda: selected_scope(variables))
