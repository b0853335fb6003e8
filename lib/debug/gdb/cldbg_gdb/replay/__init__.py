"""The extension in "cldbg replay". docs/replay.md is the manual, and lib/debug/replay the other side."""

from __future__ import annotations

import os
from pathlib import Path

from .. import cli, editors
from ..cli import views
from ..core import evaluator
from ..core.internal import InternalCommand
from . import dap, frames, mi, stop_commands, unavailable
from .recording import Recording
from .startup import Startup
from .stops import Stops
from .view import ReplayView

_views: list[ReplayView] = []


def install(tools_folder: Path) -> None:
    if _views:
        return
    evaluator.load(tools_folder)
    recording = Recording(tools_folder, Path(os.environ.pop("CLDBG_REPLAY_FOLDER")))
    view = ReplayView(recording)
    _views.append(view)
    views.incomplete_texts.append(unavailable.text_of)
    frames.install(view, uses_texts=not editors.speaks_dap())
    stops = Stops(view, cli.install_commands(view, stop_commands.watch))
    stop_commands.install()
    internal = InternalCommand()
    startup = Startup(view, stops, stop_commands.Holds(view), os.environ.pop("CLDBG_REPLAY_FILE"))
    internal.actions.update(startup.actions())
    if requests := editors.install(view):
        mi.Requests(requests, stops, internal)
    elif editors.speaks_dap():
        dap.install(startup, stops)
