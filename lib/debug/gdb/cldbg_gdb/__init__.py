"""Work-items for GDB. docs/debug.md is the manual, and lib/debug/shadow the program's side."""

from __future__ import annotations

from functools import partial
from pathlib import Path

from . import dap
from .api import speaks_dap, untyped
from .cli import install_commands, printing, startup
from .cli.reports import Reports, watch
from .core import evaluator, runtime
from .core.session import Session

_sessions: list[Session] = []


def install(layer: Path) -> None:
    if _sessions:
        return
    runtime.load(layer.with_name("cldbg-runtimes.txt"))
    evaluator.load(layer.parent)
    reports = Reports(dap.write_to_console if speaks_dap() else None)
    session = Session(layer, reports)
    _sessions.append(session)
    install_commands(session.view, partial(watch, session.watches))
    untyped.pretty_printers.insert(0, partial(printing.template_printer, session.process))
    startup.install(session)
    if speaks_dap():
        dap.install(session.view, lambda: reports.last_reason)
