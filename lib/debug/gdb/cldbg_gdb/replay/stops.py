"""What the extension says when a replay stops."""

from __future__ import annotations

from typing import Any

import gdb

from ..api import note
from ..cli.reports import Announcer, are_silent, hits_of
from ..core.view import current
from . import stub
from .view import ReplayView


class Stops:
    def __init__(self, view: ReplayView) -> None:
        self._view = view
        self._announcer = Announcer()
        self.last_halt = stub.Answer("")
        gdb.events.stop.connect(self._on_stop)

    def _on_stop(self, event: Any) -> None:
        halt = self.last_halt = stub.ask("halt")
        if are_silent(hits_of(event)):
            return
        state = "has finished" if halt.has("finished") else "is at its start" * halt.has("start")
        is_hit = hasattr(event, "breakpoints")
        self._announcer.announce(current(self._view), self._view.chosen, is_hit, state)
        for remark in halt.remarks():
            note(remark)
