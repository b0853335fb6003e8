"""Work-items for GDB. docs/debug.md is the manual, and ../markers.cl the kernel's side."""

from __future__ import annotations

from pathlib import Path

from . import commands, views
from .session import Session

_sessions: list[Session] = []


def install(layer: Path) -> None:
    if not _sessions:
        _sessions.append(Session(layer))
        commands.install(_sessions[0])
        views.install(_sessions[0].variables)
