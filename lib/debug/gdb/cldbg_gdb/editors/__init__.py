"""GDB/MI and the Debug Adapter Protocol, whose requests do not go through gdb's commands."""

from __future__ import annotations

import sys

from ..api import speaks_mi
from ..core.view import KernelView
from . import dap, mi

__all__ = ["install", "speaks_dap", "speaks_mi"]


def speaks_dap() -> bool:
    return "gdb.dap" in sys.modules


def install(view: KernelView) -> mi.Requests | None:
    """Makes the values that an editor asks for VIEW's."""
    if speaks_dap():
        dap.use_view(view)
    return mi.Requests(view) if speaks_mi() else None
