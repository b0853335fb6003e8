"""Running the program so that it stops only in the work-item that the user follows."""

from __future__ import annotations

import enum
from dataclasses import dataclass
from functools import partial
from typing import Callable

import gdb

from ..api import frames_from, untyped
from . import runtime
from .breakpoints import Breakpoints, Hook, Speaker, statement_start
from .conditions import Conditions
from .evaluator import holds
from .events import Arrival, Progress, Reason
from .live_scope import Pointers, SiteScope
from .programs import Function, Site
from .state import Event, State
from .variables import Reading, Unavailable, Variables
from .watches import Watches
from .work_items import Id, format_id

STEPPING_COMMANDS = ("step", "next", "until", "advance", "finish", "stepi", "nexti")


class Phase(enum.Enum):
    """A step goes through these in order. Most end in the first."""

    BY_GDB = enum.auto()
    # gdb's own step would end in another work-item, and only a stop can cancel it.
    CANCELLING = enum.auto()
    RESUMING = enum.auto()  # The "continue" after that stop is under way.
    BY_MARKERS = enum.auto()


def rest_of_line(site: Site | None) -> set[Site]:
    """The loop's head and the later statements on the line of SITE. One step passes them all."""
    if not site:
        return set()
    sites = site.function.sites
    ahead = [it for it in sites if it.offset > site.offset or it.is_in_loop_head]
    rest = {it for it in ahead if (it.file, it.first_line) == (site.file, site.first_line)}
    # A kernel's closing brace is where its work-item is said to have finished.
    return rest - set(sites[-1:]) if site.function.is_kernel else rest


@dataclass
class Step:
    """A stepping command of gdb's. If the work-item loses its turn, markers complete it."""

    work_item: Id
    start: Function
    ends: set[Site]
    interruptions: Event
    phase: Phase = Phase.BY_GDB
    is_finish: bool = False
    return_address: int = 0  # Where a "finish" ends, once its function is about to return.


def return_address() -> int:
    """Where the marker that called the debugger goes back to the kernel's own code."""
    frames = frames_from(gdb.newest_frame())
    return next(int(it.pc()) for it in frames if not (it.name() or "").startswith("__cldbg_"))


def result_of(frame: gdb.Frame, function: Function, state: State) -> Reading:
    """gdb would look for it where the platform's ABI puts it, which runtimes do not keep to."""
    symbol, size = frame.function(), state.get("result_size")
    kind = symbol.type.target() if symbol and symbol.type else None
    if not size or not kind or kind.sizeof != size:
        return Reading(
            function.name, Unavailable(function.name, "of a type that cldbg cannot read")
        )
    content = gdb.selected_inferior().read_memory(state.get("result_address"), size)
    return Reading(function.name, untyped.Value(content, kind))


def interruptions_of(command: str, lines_mislead: bool) -> Event:
    """The events at which markers must take a step over from gdb."""
    events = Event.YIELD | Event.LEAVE
    if command == "step":
        # Left to itself, it may miss a function, or stop before its parameters are published.
        events |= Event.CALL
    if lines_mislead and command in ("step", "next"):
        events |= Event.CALL | Event.OTHER
    return events


class Control:
    def __init__(self, variables: Variables, note: Callable[[str], None]) -> None:
        self.variables = variables
        self.breakpoints = Breakpoints()
        self.conditions = Conditions(note)
        self.watches = Watches(variables, note)
        self.chosen: Id | None = None
        self.progress = Progress.NO_LAYER
        self.goals: set[Site] = set()  # One-off stops.
        self.arrival: Arrival | None = None
        self.result: Reading | None = None  # Of the function that "finish" has left.
        self.stops_at_start = False  # In each run, unless a breakpoint is in a kernel.
        self.runtime = ""
        self.moment = 0  # It grows whenever the program may have moved.
        self._names: dict[Site, Pointers] = {}
        self._note = note
        self._step: Step | None = None

    def restart(self) -> None:
        self.goals, self._names = set(), {}
        self.arrival = self.result = self._step = None
        self.variables.has_finished = False
        self.progress = Progress.NO_LAYER
        self.conditions.restart()

    def reach(self, progress: Progress) -> None:
        self.progress = max(self.progress, progress)

    def choose(self, work_item: Id | None) -> bool:
        """Returns whether the program must go on to show this line in that work-item."""
        here = self.variables.work_item()
        self.chosen = work_item
        self.progress = min(self.progress, Progress.OTHERS_RAN)
        if not here:
            return False
        if work_item in (None, here.global_id):
            self.reach(Progress.STOPPED)
            return False
        site = self.variables.shown_site()
        self.goals = {site} if site else set()
        return True

    def is_cancelling_step(self) -> bool:
        """Such a stop is not for the user: carry_on() follows it."""
        return self._phase() is Phase.CANCELLING

    def _phase(self) -> Phase | None:
        return self._step.phase if self._step else None

    def before(self, command: str) -> None:
        """Called before each command that resumes the program."""
        if command == "jump" and self.variables.work_item():
            raise gdb.GdbError("A kernel cannot jump: it would land among cldbg's markers.")
        if self._step and self._step.phase is Phase.RESUMING:
            self._step.phase = Phase.BY_MARKERS
        elif command in STEPPING_COMMANDS:
            self._step = self._plan_step(command)
        else:
            self._step = None
        self.arrival = None
        self.variables.has_finished = False
        self.breakpoints.delete_landings()
        if self._step and self._step.return_address:
            self.breakpoints.land(self._step.return_address, partial(self._return, self._step))
        self.arm()

    def carry_on(self) -> None:
        if self._step and self._step.phase is Phase.CANCELLING:
            self._step.phase = Phase.RESUMING
            gdb.execute("continue")

    def _plan_step(self, command: str) -> Step | None:
        work_item, state = self.variables.work_item(), self.variables.state
        if not work_item or not state:
            return None
        if self.variables.has_finished:
            raise gdb.GdbError(
                f"Work-item {format_id(work_item.global_id, work_item.dimensions)} has finished. "
                'Use "work-item X" or "continue".'
            )
        is_finish = command == "finish"
        stack = self.variables.stack(gdb.selected_frame() if is_finish else None)
        if not stack:
            return None
        functions = stack
        if is_finish:
            functions = stack[1:]
        elif command.startswith("step"):
            functions = self.variables.programs.functions()
        ends = {site for function in functions for site in function.sites}
        if command in ("step", "next"):
            ends -= rest_of_line(self.variables.shown_site())
        lines_mislead = runtime.lines_mislead(self.runtime, stack[0].has_barriers)
        interruptions = interruptions_of(command, lines_mislead)
        return Step(work_item.global_id, stack[0], ends, interruptions, is_finish=is_finish)

    def arm(self) -> None:
        """Tells the markers what to report."""
        self.moment += 1
        state, step = self.variables.state, self._step
        followed = step.work_item if step else self.chosen
        self.breakpoints.hold(self.variables.programs, gate=followed is not None)
        if not state:
            return
        events = Event.SITE
        if followed is not None or self.watches.owned():
            events |= Event.FINISH
        if step and step.phase is Phase.BY_GDB:
            events |= step.interruptions
        if step and step.is_finish:
            events |= Event.RETURN
            state.set("returning", step.start.program.first_site + step.start.start_site)
        if self.breakpoints.gated:
            events |= Event.ENTER | Event.LEAVE
        state.follow(followed)
        state.want(self.conditions.wanted_bits(self._one_off_stops(), self.breakpoints.by_site))
        state.set("reported", events)
        self.breakpoints.open_gate(bool(state.get("is_followed")))

    def _one_off_stops(self) -> set[Site]:
        if self._step:
            return set() if self._step.phase is Phase.BY_GDB else self._step.ends
        awaits_start = self.stops_at_start and self.progress < Progress.STOPPED
        if awaits_start and not self.goals and not self.breakpoints.by_site:
            kernels = [it for it in self.variables.programs.functions() if it.is_kernel]
            return {it.sites[0] for it in kernels if it.sites}
        return self.goals

    def disarm(self) -> None:
        """At a stop: the user sees the breakpoints as they are, and calls run undisturbed."""
        self.breakpoints.release()
        self._step = self.arrival = self.result = None
        self.goals = set()
        if self.variables.state:
            self.variables.state.set("reported", Event.NONE)

    def on_event(self, event: Event) -> bool:
        """Called within a marker. Returns whether to stop there."""
        self.moment += 1
        if event == Event.FINISH and len(self.variables.stack()) > 1:
            return False  # Another kernel has called this one.
        if event in (Event.ENTER, Event.LEAVE, Event.FINISH):
            self.breakpoints.open_gate(event == Event.ENTER)
        if event == Event.SITE:
            self._land_at_site()
        elif event == Event.FINISH:
            self.reach(Progress.CHOSEN_RAN)
            if self.watches.retire_finished():
                self.arm()
            if self._step:
                self.breakpoints.land(return_address(), partial(self._finish, self._step))
        elif event == Event.RETURN and self._step:
            self._take_result(self._step)
        elif event != Event.ENTER and self._step and self._step.phase is Phase.BY_GDB:
            self._step.phase = Phase.CANCELLING
        return self.is_cancelling_step()

    def _take_result(self, step: Step) -> None:
        """Takes "finish" over from gdb, which would show a value of its own."""
        frame, state = self.variables.kernel_frame(), self.variables.state
        assert frame and state
        self.result = result_of(frame, step.start, state)
        if step.phase is not Phase.BY_GDB or frame.type() == gdb.INLINE_FRAME:
            return
        step.phase = Phase.CANCELLING
        caller = frame.older()
        if caller and not step.start.has_barriers:
            step.return_address = int(caller.pc())

    def _return(self, step: Step, landing: Hook) -> bool:
        landing.commands = ""
        self.arrival = Arrival(Reason.RETURNED, step_began_in=step.start)
        return True

    def _land_at_site(self) -> None:
        site = self.variables.running_site()
        if site:
            address = statement_start(return_address(), site)
            self.breakpoints.land(address, partial(self._arrive, site))

    def _finish(self, step: Step, landing: Hook) -> bool:
        landing.commands = ""
        self.variables.has_finished = True
        self.arrival = Arrival(Reason.FINISHED, step_began_in=step.start)
        return True

    def _arrive(self, site: Site, landing: Hook) -> bool:
        hit = self._breakpoints_hit(site)
        if hit:
            self.arrival = Arrival(Reason.BREAKPOINT, hit)
        elif site not in self._one_off_stops():
            return False
        elif self._step:
            self.arrival = Arrival(Reason.STEP, step_began_in=self._step.start)
        else:
            self.arrival = Arrival(Reason.GOAL)
        landing.commands = "".join(it.commands or "" for it in hit)
        return True

    def _breakpoints_hit(self, site: Site) -> list[gdb.Breakpoint]:
        assert self.variables.state
        if self.chosen and self.chosen != self.variables.state.work_item().global_id:
            return []
        return [it for it in self.breakpoints.by_site.get(site, []) if self._fires(it, site)]

    def _evaluate(self, site: Site, condition: str) -> bool:
        return holds(condition, SiteScope(self.variables, site, self._names.setdefault(site, {})))

    def _fires(self, breakpoint: gdb.Breakpoint, site: Site) -> bool:
        assert self.variables.state
        evaluate = partial(self._evaluate, site)
        try:
            if not self.conditions.holds(breakpoint, site, self.variables.state, evaluate):
                return False
        except (gdb.error, gdb.GdbError) as failure:
            self._note(f"Error in the condition of breakpoint {breakpoint.number}: {failure}")
            return True
        if breakpoint.ignore_count > 0:
            breakpoint.ignore_count -= 1
            return False
        return self._asks_to_stop(breakpoint)

    def _asks_to_stop(self, breakpoint: gdb.Breakpoint) -> bool:
        """One that Python has made may have its say, as a dprintf does."""
        self.reach(Progress.STOPPED)
        try:
            if isinstance(breakpoint, Speaker):
                breakpoint.speak()
                return False
            return not hasattr(breakpoint, "stop") or bool(breakpoint.stop())
        except (gdb.error, gdb.GdbError) as failure:
            self._note(f"Error at breakpoint {breakpoint.number}: {failure}")
            return True
