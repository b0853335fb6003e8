"""What the extension says when a replay stops."""

from __future__ import annotations

from typing import Any, Callable

import gdb

from ..core.work_items import WorkItem
from . import stub
from .view import ReplayView


class Stops:
    def __init__(self, view: ReplayView, write: Callable[[str], None] | None) -> None:
        self._view = view
        self._write: Callable[[str], None] = write or gdb.write
        self._announced: WorkItem | None = None
        self.last_halt = stub.Answer("")
        gdb.events.stop.connect(self._on_stop)

    def _on_stop(self, event: Any) -> None:
        halt = self.last_halt = stub.ask("halt")
        hits = getattr(event, "breakpoints", [])
        if not hits or not all(is_silent(it) for it in hits):
            self._announce(halt, is_hit=bool(hits))
            for remark in halt.remarks():
                self._write(f"cldbg: {remark}\n")

    def _announce(self, halt: stub.Answer, is_hit: bool) -> None:
        here = self._view.work_item()
        assert here
        remark = "" if self._view.chosen in (None, here.global_id) else ", not the chosen one"
        if halt.has("finished"):
            self._write(f"[Work-item {here} has finished]\n")
        elif halt.has("start"):
            self._write(f"[Work-item {here} is at its start]\n")
        elif is_hit or here != self._announced:
            self._write(f"[Work-item {here}{remark}]\n")
        self._announced = here


def is_silent(breakpoint: gdb.Breakpoint) -> bool:
    if not breakpoint.is_valid():
        return False
    return breakpoint.silent or (breakpoint.commands or "").startswith("silent\n")
