"""The extension in "cldbg replay". docs/replay.md is the manual, and lib/debug/replay the other side."""

from __future__ import annotations

import os
from pathlib import Path

import gdb

from .. import cli
from ..additions import actions
from ..api import speaks_dap
from ..cli import views
from ..core import evaluator
from ..core.holds import Holds
from . import dap, stop_commands, unavailable
from .recording import Recording
from .startup import Startup
from .stops import Stops
from .view import ReplayView


def install(tools_folder: Path) -> None:
    if actions:
        return  # It has been loaded before.
    evaluator.load(tools_folder)
    recording = Recording(tools_folder, Path(os.environ.pop("CLDBG_REPLAY_FOLDER")))
    view = ReplayView(recording)
    views.incomplete_texts.append(unavailable.text_of)
    cli.install_commands(view, stop_commands.watch)
    stops = Stops(view)
    conditions = stop_commands.Conditions()
    holds = Holds(view, conditions.holds)
    gdb.events.cont.connect(lambda _: holds.take_over())
    stop_commands.install()
    startup = Startup(view, stops, conditions, os.environ.pop("CLDBG_REPLAY_FILE"))
    if speaks_dap():
        dap.install(view, startup, stops)
