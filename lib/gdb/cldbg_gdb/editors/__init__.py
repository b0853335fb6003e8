"""GDB/MI and the Debug Adapter Protocol, whose requests do not go through gdb's commands."""

from __future__ import annotations

import re
import sys
from pathlib import Path

from ..core.view import KernelView
from . import dap, mi

_MI_OPTION = re.compile(rb"\0--?(?:i|in\w*|ui)[=\0]mi\d?\0")


def speaks_dap() -> bool:
    return "gdb.dap" in sys.modules


def speaks_mi() -> bool:
    """Python cannot ask gdb which interpreter it was started with."""
    own_words = Path("/proc/self/cmdline").read_bytes().partition(b"--args\0")[0]
    return bool(_MI_OPTION.search(own_words))


def install(view: KernelView) -> mi.Requests | None:
    """Makes the values that an editor asks for VIEW's."""
    if speaks_dap():
        dap.use_view(view)
    return mi.Requests(view) if speaks_mi() else None
