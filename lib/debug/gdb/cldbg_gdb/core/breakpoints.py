"""The user's breakpoints in kernels, and the hidden ones that stand in for them.

While the program runs, a breakpoint in a kernel is disabled. Its statement's marker calls the
debugger instead, for the chosen work-item only, and a landing then stops at the statement. That is
fast, and also finds each copy that a runtime has made of the statement, where gdb knows only one.
"""

from __future__ import annotations

import re
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import Callable, TypeVar

import gdb

from ..api import has_markers, output_of
from .locations import Location, parse_location, split_condition
from .programs import Program, Programs, Site


class Hook(gdb.Breakpoint):
    """A hidden, silent breakpoint. It stops if HANDLER returns true."""

    def __init__(self, location: str, handler: Callable[[], bool]) -> None:
        super().__init__(location, internal=True)
        self.silent = True
        self.handler = handler

    def stop(self) -> bool:
        return self.handler()


class Speaker(gdb.Breakpoint):
    """A breakpoint that prints and never stops.

    gdb allows no condition on a breakpoint that has a stop() method, so stop() tests the condition.
    """

    def speak(self) -> None:
        raise NotImplementedError

    def stop(self) -> bool:
        """gdb calls this only in code without markers. Elsewhere, Control calls speak()."""
        condition = condition_of(self)
        if not condition or gdb.parse_and_eval(condition):
            self.speak()
        return False


Made = TypeVar("Made")
_actions: list[Callable[[], object]] = []


def quietly(action: Callable[[], Made]) -> Made:
    """Only gdb.execute can keep gdb from mentioning a new breakpoint."""
    outcome: Future[Made] = Future()

    def run() -> None:
        try:
            outcome.set_result(action())
        except (gdb.error, gdb.GdbError) as failure:
            outcome.set_exception(failure)

    _actions.append(run)
    gdb.execute(f"python import {__name__}; {__name__}._actions.pop()()", to_string=True)
    return outcome.result(timeout=0)


def user_breakpoints() -> list[gdb.Breakpoint]:
    return [it for it in gdb.breakpoints() if it.visible and it.type == gdb.BP_BREAKPOINT]


def listing_of(breakpoint: gdb.Breakpoint) -> str:
    return output_of(f"with print address on -- info breakpoints {breakpoint.number}")


def addresses(breakpoint: gdb.Breakpoint) -> list[int]:
    listing = listing_of(breakpoint)
    return [int(it, 16) for it in re.findall(r"^[\d.]+ .*?\b0x([0-9a-f]+)", listing, re.MULTILINE)]


# The conditions that gdb cannot be given, by the breakpoint's number. GDB 13 would soon disable a pending
# breakpoint whose condition has changed.
_waiting_conditions: dict[int, str] = {}


def force_condition(breakpoint: gdb.Breakpoint, condition: str) -> None:
    """gdb need not understand the condition."""
    _waiting_conditions.pop(breakpoint.number, None)
    if breakpoint.pending or isinstance(breakpoint, Speaker):
        _waiting_conditions[breakpoint.number] = condition
    else:
        output_of(f"condition -force {breakpoint.number} {condition}")


def condition_of(breakpoint: gdb.Breakpoint) -> str:
    """A condition that gdb cannot read with the runtime's view of variables stays pending."""
    if breakpoint.number in _waiting_conditions:
        return _waiting_conditions[breakpoint.number]
    if breakpoint.condition:
        return breakpoint.condition
    listing = listing_of(breakpoint)
    found = re.search(r"^\d+ .*<PENDING> (.*)$", listing, re.MULTILINE)
    return split_condition(found[1])[1] if found else ""


def is_in_host_code(place: str) -> bool:
    try:
        found = gdb.decode_line(place)[1] or ()
    except gdb.error:
        return False
    return not any(has_markers(it.symtab) for it in found)


def set_breakpoint(place: str, condition: str) -> gdb.Breakpoint:
    """gdb need not understand a kernel's condition.

    Unless forced, GDB 13 would keep it as pending text, which "condition" cannot remove.
    """
    if condition:
        place += " if " if is_in_host_code(place) else " -force-condition if "
    output_of(f"break {place}{condition}")
    return user_breakpoints()[-1]


def is_in_marked_code(address: int) -> bool:
    return has_markers(gdb.find_pc_line(address).symtab)


def statement_start(return_address: int, site: Site) -> int:
    """The first instruction on the site's line after its marker has returned."""
    address = return_address
    for _ in range(8):
        entry = gdb.find_pc_line(address)
        if entry.line == site.first_line:
            return address
        if not entry.last:
            break
        address = entry.last + 1
    return return_address


@dataclass
class AwaitedPlace:
    """A line or function that waits for a kernel to have it: the host and LLVM have many too."""

    location: Location
    condition: str
    files: set[str] = field(default_factory=set)  # The files that have got a breakpoint for it.
    # gdb looks each breakpoint up anew for each kernel that is loaded. So one breakpoint serves
    # all the programs that have markers.
    has_shared_breakpoint: bool = False


class Breakpoints:
    def __init__(self) -> None:
        self.by_site: dict[Site, list[gdb.Breakpoint]] = {}
        # Breakpoints in a kernel but at no site, enabled only while the followed work-item runs.
        self.gated: list[gdb.Breakpoint] = []
        self._awaited: list[AwaitedPlace] = []
        self._meanings: dict[int, Location] = {}  # By number, where gdb's location is not exact.
        self._held: list[gdb.Breakpoint] = []
        self._landings: dict[int, Hook] = {}
        # The numbers of the breakpoints that markers have stood in for. GDB 13 disables a breakpoint
        # for good when it misses code that was in memory only, so the next run holds these at once.
        self.served: set[int] = set()

    def location_of(self, breakpoint: gdb.Breakpoint) -> Location:
        return self._meanings.get(breakpoint.number) or parse_location(breakpoint.location or "")

    def create(self, location: Location, condition: str, meaning: Location | None = None) -> None:
        """The markers stop at MEANING, which may be wider than the LOCATION that gdb is given."""
        self._meanings[set_breakpoint(location.for_gdb(), condition).number] = meaning or location

    def await_place(self, location: Location, condition: str) -> None:
        self._awaited.append(AwaitedPlace(location, condition))

    def place_awaited(self, program: Program) -> None:
        for awaited in self._awaited:
            for function in program.functions:
                wanted = awaited.location
                is_there = function.spans(wanted.line) or function.name == wanted.function
                if not is_there or function.file in awaited.files:
                    continue
                in_file = wanted._replace(file=function.file)
                if not function.sites:
                    self.create(in_file, awaited.condition)
                elif not awaited.has_shared_breakpoint:
                    self.create(in_file, awaited.condition, meaning=wanted)
                    awaited.has_shared_breakpoint = True
                else:
                    continue
                awaited.files.add(function.file)

    def unknown_places(self) -> list[Location]:
        return [it.location for it in self._awaited if not it.files]

    def in_kernels(self, programs: Programs) -> dict[Site, list[gdb.Breakpoint]]:
        """As by_site, but with the disabled ones, which the user may enable later."""
        found: dict[Site, list[gdb.Breakpoint]] = {}
        for breakpoint in user_breakpoints():
            for site in programs.sites_at(self.location_of(breakpoint)):
                found.setdefault(site, []).append(breakpoint)
        return found

    def hold(self, programs: Programs, gate: bool) -> None:
        """Disables the breakpoints that markers stand in for. GATE: one work-item is followed."""
        self.release()
        self.by_site, self.gated = {}, []
        for breakpoint in user_breakpoints():
            if breakpoint.number in _waiting_conditions:
                force_condition(breakpoint, _waiting_conditions[breakpoint.number])
            if not breakpoint.enabled:
                continue
            location = self.location_of(breakpoint)
            if sites := programs.sites_at(location):
                for site in sites:
                    self.by_site.setdefault(site, []).append(breakpoint)
                self._disable(breakpoint)
            elif breakpoint.number in self.served and not programs.functions_at(location):
                self._disable(breakpoint)
            elif gate and programs.lacks_markers(location):
                self._disable(breakpoint)  # A stop would be in just any work-item.
            elif gate and any(map(is_in_marked_code, addresses(breakpoint))):
                self.gated.append(breakpoint)
                self._disable(breakpoint)

    def hold_for_next_run(self) -> None:
        for breakpoint in user_breakpoints():
            if breakpoint.enabled and breakpoint.number in self.served:
                self._disable(breakpoint)

    def note_served(self, programs: Programs) -> None:
        self.served |= {it.number for there in self.in_kernels(programs).values() for it in there}

    def _disable(self, breakpoint: gdb.Breakpoint) -> None:
        breakpoint.enabled = False
        self._held.append(breakpoint)

    def open_gate(self, is_open: bool) -> None:
        for breakpoint in self.gated:
            if breakpoint.is_valid():
                breakpoint.enabled = is_open

    def release(self) -> None:
        while self._held:
            breakpoint = self._held.pop()
            if breakpoint.is_valid():
                breakpoint.enabled = True

    def land(self, address: int, handler: Callable[[Hook], bool]) -> None:
        """Calls HANDLER once, when the program gets to ADDRESS."""

        def arrive() -> bool:
            landing.enabled = False
            return handler(landing)

        if address not in self._landings:
            self._landings[address] = Hook(f"*{address:#x}", arrive)
        landing = self._landings[address]
        landing.handler, landing.enabled = arrive, True

    def delete_landings(self) -> None:
        """Not from within a breakpoint's stop(): gdb would crash."""
        while self._landings:
            self._landings.popitem()[1].delete()
