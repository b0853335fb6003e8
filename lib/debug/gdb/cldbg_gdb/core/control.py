"""Tells the markers which work-item the shadow is to follow, and to which sites."""

from __future__ import annotations

import enum
from typing import NamedTuple

import gdb

from ..api import frames_from, output_of, speaks_to_editor
from .breakpoints import Hook, spots
from .conditions import ALWAYS, Conditions
from .holds import condition_of
from .process import Process
from .programs import Function, Site
from .work_items import Id, format_id

STEPPING_COMMANDS = ("step", "next", "until", "advance", "finish")


class Progress(enum.IntEnum):
    """How far a run has come towards the stop that the user asked for."""

    NO_LAYER = enum.auto()
    NO_MARKERS = enum.auto()  # No kernel with markers has run.
    OTHERS_RAN = enum.auto()
    CHOSEN_RAN = enum.auto()
    STOPPED = enum.auto()


class Landing(NamedTuple):
    """A stop that the extension has brought about. gdb's command line says nothing of it."""

    reason: str  # "site", "show" or "finish".
    frame: str  # As gdb prints it.
    displays: str


class Step(NamedTuple):
    """A stepping command of gdb's, which stays with one work-item."""

    command: str
    work_item: Id
    stack: list[Function]


class Control:
    def __init__(self, process: Process) -> None:
        self.process = process
        self.conditions = Conditions(process)
        self.chosen: Id | None = None
        self.progress = Progress.NO_LAYER
        self.goals: set[Site] = set()  # One-off stops.
        self.stops_at_start = False  # In each run, unless a breakpoint is in a kernel.
        self.awaits_show = False  # The shadow is to stop when it shows the running work-item.
        self.landing: Landing | None = None  # Where the shadow has stopped for one of those.
        self.has_finished = False  # A step has stopped at the end of the work-item.
        # For each site with breakpoints, their conditions by their numbers. Each may be empty.
        self.breakpoints: dict[Site, dict[int, str]] = {}
        self.runtime = ""
        self._step: Step | None = None
        self._has_step_begun = False
        self._hooks: list[Hook] = []

    def restart(self) -> None:
        self.disarm()
        self.has_finished = False
        self.progress = Progress.NO_LAYER
        self.conditions.restart()

    def reach(self, progress: Progress) -> None:
        self.progress = max(self.progress, progress)

    def choose(self, work_item: Id | None) -> bool:
        """Returns whether the program must go on to show this line in that work-item."""
        here, state = self.process.work_item(), self.process.state
        self.chosen = work_item
        self.progress = min(self.progress, Progress.OTHERS_RAN)
        if not here or not state:
            return False
        if work_item in (None, here.global_id):
            self.reach(Progress.STOPPED)
            return False
        self.goals = set(filter(None, [state.site()]))
        return True

    def before_step(self, command: str) -> None:
        work_item = self.process.work_item()
        if work_item and self.has_finished:
            raise gdb.GdbError(
                f"Work-item {format_id(work_item.global_id, work_item.dimensions)} has finished. "
                'Use "work-item X" or "continue".'
            )
        if work_item:
            functions = map(self.process.function_of, frames_from(gdb.newest_frame()))
            self._step = Step(command, work_item.global_id, list(filter(None, functions)))
            self._has_step_begun = False
            gdb.post_event(self._after_step_command)

    def _after_step_command(self) -> None:
        """gdb calls no hook after a command that has failed."""
        if not self._has_step_begun:
            self.forget_step()

    def before_resuming(self) -> None:
        self.has_finished, self._has_step_begun = False, True
        while self._hooks:  # Not from within a breakpoint's stop(): gdb would crash.
            self._hooks.pop().delete()

    def arm(self) -> None:
        state, programs = self.process.state, self.process.programs
        if not state:
            return
        conditions = {it.number: condition_of(it) for it in gdb.breakpoints()}
        self.breakpoints = {}
        always: set[int] = set()
        has_destination = False  # As "until PLACE" has, which needs no other stop on its way.
        awaits_return = False
        hooks = {it.number for it in gdb.breakpoints() if isinstance(it, Hook)}
        for spot in filter(lambda it: it.is_enabled, spots()):
            has_destination |= spot.kind == "until"
            if (site := programs.stops.get(spot.address)) and spot.number > 0:
                self.breakpoints.setdefault(site, {})[spot.number] = conditions.get(spot.number, "")
            elif site:
                always.add(site.number)
            elif programs.function_at(spot.address):  # It waits for a function to return.
                awaits_return |= spot.number not in hooks
                always.update(it.function.start_site for it in state.stack())
        always.update(it.number for it in self._one_off_stops())
        if self._step:
            always.update(it.start_site for it in self._step.stack)
            always.update(it.number for it in self._sites_of(self._step, has_destination))

        bits = self.conditions.wanted_bits(self.breakpoints)
        state.want({**bits, **{it: bits.get(it, 0) | ALWAYS for it in always}})
        state.follow(self._step.work_item if self._step else self.chosen)
        state.set("awaits_return", awaits_return)
        state.set("awaits_site", bool(self._one_off_stops()))
        state.set("awaits_finish", bool(self._step) or self.progress < Progress.CHOSEN_RAN)

    def _sites_of(self, step: Step, has_destination: bool) -> list[Site]:
        if step.command == "finish" or has_destination:
            kernel = step.stack[-1]  # Any step may end at its closing brace.
            return [it for it in kernel.sites if it.first_line == kernel.last_line]
        functions = self.process.programs.functions() if step.command == "step" else step.stack
        return [site for function in functions for site in function.sites]

    def _one_off_stops(self) -> set[Site]:
        awaits_start = self.stops_at_start and self.progress < Progress.STOPPED
        if not awaits_start or self.goals or self.breakpoints:
            return self.goals
        kernels = [it for it in self.process.programs.functions() if it.is_kernel]
        return {min(it.sites, key=lambda it: it.address or 1 << 64) for it in kernels if it.sites}

    def breakpoint_numbers(self) -> set[int]:
        return {it for there in self.breakpoints.values() for it in there}

    def forget_step(self) -> None:
        self._step = None

    def disarm(self) -> None:
        self.goals, self.awaits_show = set(), False
        self._step = self.landing = None

    def on_landing(self, reason: str, address: int) -> None:
        """The shadow is about to come to ADDRESS. lib/debug/shadow/shadow.hpp has the reasons."""
        assert self.process.state
        if reason == "finish":
            self.reach(Progress.CHOSEN_RAN)
            self.process.state.set("awaits_finish", False)
        stops = {
            "finish": self._step is not None,
            "site": self.process.state.site() in self._one_off_stops(),
            "show": self.awaits_show,
        }
        if stops.get(reason):
            # An editor needs to hear of each stop from gdb.
            self._hooks.append(
                Hook(f"*{address:#x}", lambda: self._land(reason), not speaks_to_editor())
            )

    def _land(self, reason: str) -> bool:
        """The texts are made now, as a command at the stop would start the breakpoints' commands."""
        self.has_finished = reason == "finish"
        detail = "source-line" if self.has_finished else "source-and-location"
        frame = output_of(f"backtrace -no-filters -frame-info {detail} 1")
        self.landing = Landing(reason, frame, output_of("display"))
        return True
