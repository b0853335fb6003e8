"""Work-items for GDB. docs/debug.md is the manual, and lib/debug/shadow the program's side."""

from __future__ import annotations

from functools import partial
from pathlib import Path

from . import dap
from .additions import actions
from .api import speaks_dap, untyped
from .cli import install_commands, printing, startup
from .core import evaluator, runtime
from .session import Session


def install(tools: Path) -> None:
    if actions:
        return  # It has been loaded before.
    runtime.load(tools / "cldbg-runtimes.txt")
    evaluator.load(tools)
    session = Session()
    install_commands(session.view, session.watches.add)
    untyped.pretty_printers.insert(0, partial(printing.template_printer, session.process))
    startup.install(session)
    if speaks_dap():
        dap.install(session.view, lambda: session.last_reason)
