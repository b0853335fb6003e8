"""Running the program so that it stops only in the work-item that the user follows."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import partial

import gdb

from .api import frames_from
from .breakpoints import Breakpoints, Hook, condition_of, statement_start
from .expressions import holds
from .programs import Function, Site
from .state import Event, Id, format_id
from .variables import Variables

STEPPING_COMMANDS = ("step", "next", "until", "advance", "finish", "stepi", "nexti")


@dataclass
class Step:
    """A stepping command of gdb's. If the work-item loses its turn, markers complete it."""

    work_item: Id
    start: Function
    ends: set[Site]
    interruptions: Event
    is_native: bool = True


@dataclass
class Arrival:
    """A stop that markers have brought about."""

    breakpoints: list[gdb.Breakpoint] = field(default_factory=list)
    came_from: Function | None = None
    has_finished: bool = False


def return_address() -> int:
    """Where the marker that called the debugger goes back to the kernel's own code."""
    frames = frames_from(gdb.newest_frame())
    return next(int(it.pc()) for it in frames if not (it.name() or "").startswith("__cldbg_"))


class Control:
    def __init__(self, variables: Variables) -> None:
        self.variables = variables
        self.breakpoints = Breakpoints()
        self.chosen: Id | None = None
        self.stops_at_start = False  # In each run, unless a breakpoint is in a kernel.
        self.code_is_optimised = False  # Then lines come out of order, and only markers can step.
        self.goals: set[Site] = set()  # One-off stops.
        self.arrival: Arrival | None = None
        self.has_stopped = False  # In the chosen work-item, since it was chosen or the run began.
        self.has_run = False  # The chosen work-item, in the same time.
        self.is_interrupted = False
        self._step: Step | None = None
        self._is_carrying_on = False

    def restart(self) -> None:
        self.goals = set()
        self.arrival = self._step = None
        self.has_stopped = self.has_run = self.is_interrupted = False

    def choose(self, work_item: Id | None) -> None:
        self.chosen = work_item
        self.has_stopped = self.has_run = False

    def before(self, command: str) -> None:
        """Called before each command that resumes the program."""
        if self._is_carrying_on:
            self._is_carrying_on = False
        else:
            self._step = self._plan_step(command) if command in STEPPING_COMMANDS else None
        self.arrival = None
        self.breakpoints.delete_landings()
        self.arm()

    def _plan_step(self, command: str) -> Step | None:
        work_item, state = self.variables.work_item(), self.variables.state
        if not work_item or not state:
            return None
        if not state.get("is_running"):
            raise gdb.GdbError(
                f"Work-item {format_id(work_item.global_id, work_item.dimensions)} has finished. "
                'Use "work-item X" or "continue".'
            )
        # OpenCL C has no recursion, so a function stands for its frame.
        first = gdb.selected_frame() if command == "finish" else gdb.newest_frame()
        stack = [it for it in map(self.variables.function_of, frames_from(first)) if it]
        if not stack:
            return None
        functions = stack
        if command == "finish":
            functions = [it for it in stack if it is not stack[0]]
        elif command.startswith("step"):
            functions = self.variables.programs.functions()
        # Left to itself, "step" may miss a function, or stop before its parameters are published.
        interruptions = Event.YIELD | Event.LEAVE | (Event.CALL if command == "step" else 0)
        if self.code_is_optimised and command in ("step", "next"):
            interruptions |= Event.CALL | Event.OTHER
        ends = {site for function in functions for site in function.sites}
        return Step(work_item.global_id, stack[0], ends, interruptions)

    def arm(self) -> None:
        """Tells the markers what to report."""
        programs, state, step = self.variables.programs, self.variables.state, self._step
        followed = step.work_item if step else self.chosen
        self.breakpoints.hold(programs, gate=followed is not None)
        if not state:
            return
        wanted = self._one_off_stops() | self.breakpoints.by_site.keys()
        events = Event.SITE
        if followed is not None:
            events |= Event.FINISH
        if step and step.is_native:
            events |= step.interruptions
        if self.breakpoints.gated:
            events |= Event.ENTER | Event.LEAVE
        state.follow(followed)
        state.want(site.number for site in wanted)
        state.set("reported", events)
        self.breakpoints.open_gate(bool(state.get("is_followed")))

    def _one_off_stops(self) -> set[Site]:
        if self._step:
            return set() if self._step.is_native else self._step.ends
        if self.stops_at_start and not self.has_stopped and not self.breakpoints.by_site:
            kernels = [it for it in self.variables.programs.functions() if it.is_kernel]
            return self.goals or {it.sites[0] for it in kernels if it.sites}
        return self.goals

    def disarm(self) -> None:
        """At a stop: the user sees the breakpoints as they are, and calls run undisturbed."""
        self.breakpoints.release()
        self._step = None
        self.goals = set()
        if self.variables.state:
            self.variables.state.set("reported", Event.NONE)

    def on_event(self, event: Event) -> bool:
        """Called within a marker. Returns whether to stop there."""
        if event == Event.SITE:
            site = self.variables.running_site()
            if site:
                address = statement_start(return_address(), site)
                self.breakpoints.land(address, partial(self._arrive, site))
            return False
        if event not in (Event.YIELD, Event.CALL, Event.OTHER):
            self.breakpoints.open_gate(event == Event.ENTER)
        if event == Event.FINISH:
            self.has_run = True
            if self._step:
                self.breakpoints.land(return_address(), self._finish)
            return False
        # gdb's own step would end in another work-item, and only a stop can cancel it.
        self.is_interrupted = bool(self._step and self._step.is_native and event != Event.ENTER)
        return self.is_interrupted

    def carry_on(self) -> None:
        if self.is_interrupted and self._step:
            self.is_interrupted = self._step.is_native = False
            self._is_carrying_on = True
            gdb.execute("continue")

    def _finish(self, landing: Hook) -> bool:
        landing.commands = ""
        self.arrival = Arrival(
            came_from=self._step.start if self._step else None, has_finished=True
        )
        return True

    def _arrive(self, site: Site, landing: Hook) -> bool:
        assert self.variables.state
        counts = self.chosen in (None, self.variables.state.work_item().global_id)
        hit = [it for it in self.breakpoints.by_site.get(site, []) if counts and self._fires(it)]
        if not hit and site not in self._one_off_stops():
            return False
        landing.commands = "".join(it.commands or "" for it in hit)
        self.arrival = Arrival(hit, self._step.start if self._step and not hit else None)
        return True

    def _is_true(self, expression: str) -> bool:
        return bool(gdb.parse_and_eval(f"({self.variables.bind(expression)}) != 0"))

    def _fires(self, breakpoint: gdb.Breakpoint) -> bool:
        condition = condition_of(breakpoint)
        try:
            if condition and not holds(condition, self._is_true):
                return False
        except (gdb.error, gdb.GdbError) as failure:
            gdb.write(f"Error in the condition of breakpoint {breakpoint.number}: {failure}\n")
            return True
        if breakpoint.ignore_count > 0:
            breakpoint.ignore_count -= 1
            return False
        return True
