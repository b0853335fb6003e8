"""The steps of "cldbg replay", which runner/cli/replay.cpp puts on gdb's command line."""

from __future__ import annotations

import gdb

from ..additions import actions, define_hook
from ..api import execute, output_of, speaks_dap, speaks_to_editor
from ..cli.batch import FAILED, UNTESTED, Batch, give_up, quit_with
from ..cli.commands import read_id
from ..cli.reports import set_launch
from ..core.breakpoints import create
from ..core.holds import for_gdb
from ..core.locations import parse_location, split_condition
from ..core.work_items import format_id
from . import stub
from .stop_commands import Conditions
from .stops import Stops
from .view import ReplayView


class Startup(Batch):
    def __init__(self, view: ReplayView, stops: Stops, conditions: Conditions, file: str) -> None:
        super().__init__(finishes_at_quit=True)
        self._view = view
        self._recording = view.recording
        self._stops = stops
        self._file = file
        self._conditions = conditions
        actions.update(prepare=self._prepare, choose=self.choose)
        # As a typed command, "run" would garble MI's record.
        actions["run"] = lambda _: execute("run")
        actions["break"] = self._add_breakpoint
        actions["before-run"] = lambda _: self._recording.restore_skeleton()
        define_hook("hook-run", "before-run")

    def is_open(self) -> bool:
        return self._recording.is_open()

    def open(self, file: str) -> None:
        answer = self._recording.open(file, speaks_to_editor())
        self._view.chosen = self._recording.work_item(int(answer.text("chosen"))).global_id
        set_launch(int(answer.text("number")))
        for remark in answer.remarks():
            gdb.write(f"{remark}\n")

    def choose(self, work_item: str) -> None:
        """A wrong one must not lead to another work-item's values."""
        try:
            self._view.choose(None if work_item == "any" else read_id(work_item))
        except gdb.GdbError as failure:
            if speaks_dap():
                raise
            give_up(failure)

    def _prepare(self, _: str) -> None:
        try:
            if self._file:
                self.open(self._file)
        except (gdb.error, gdb.GdbError) as failure:
            give_up(failure)

    def _add_breakpoint(self, where: str) -> None:
        place, condition = split_condition(where)
        if not place:
            return
        location = parse_location(place)
        if not location.line:
            test = f" if {for_gdb(condition)}" if condition else ""
            output_of(f"with breakpoint pending off -- break {place}{test}")
            return
        file = stub.ask("locate", place).text("file")
        made = create(location._replace(file=file))
        if made.pending:
            made.delete()
            raise gdb.GdbError(f"The recorded functions have no line {location.line} in {file}.")
        made.condition = for_gdb(condition) or None

    def _status(self) -> int:
        return UNTESTED if self._conditions.has_failed else self._commands_status

    def finish(self) -> None:
        quit_with(self._status())

    def require_stop(self) -> None:
        if not gdb.selected_thread():
            quit_with(UNTESTED)
        if self._status():
            quit_with(self._status())
        if self._stops.last_halt.has("finished") or self._stops.last_halt.has("cut"):
            chosen = self._view.chosen
            who = f"work-item {format_id(chosen)} never" if chosen else "none of the recorded group"
            gdb.write(f"cldbg: {who} stopped at a breakpoint.\n")
            quit_with(FAILED)
