"""Breakpoints are gdb's own, in the skeletons. The markers only need to know where they are."""

from __future__ import annotations

import re
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import Callable, NamedTuple, TypeVar

import gdb

from ..api import is_in_skeleton, note, note_once, output_of, untyped
from .locations import Location, parse_location
from .programs import Function, Program, Programs

# A row of gdb's table, with a breakpoint or with one of its locations.
_ROW = re.compile(r"(-?\d+)(\.\d+)? +(.*?) *\b([ynN])([-*]?) +(?:0x([0-9a-f]+))?")
SKELETON_UNIT = "cldbg-skeleton.c"  # Each skeleton's, so it names the functions of all kernels.


class Hook(gdb.Breakpoint):
    """A hidden breakpoint. It stops if HANDLER returns true."""

    def __init__(self, location: str, handler: Callable[[], bool], is_silent: bool = True) -> None:
        super().__init__(location, internal=True)
        self.silent = is_silent
        self.handler = handler

    def stop(self) -> bool:
        return self.handler()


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
    kinds = (gdb.BP_BREAKPOINT, getattr(gdb, "BP_HARDWARE_BREAKPOINT", None))
    return [it for it in gdb.breakpoints() if it.visible and it.type in kinds]


class Spot(NamedTuple):
    """One location of a breakpoint."""

    number: int  # The breakpoint's. Zero for those that a command such as "until" makes.
    name: str  # As "disable" takes it: "2.1".
    kind: str  # "breakpoint", "dprintf", "until".
    address: int
    is_enabled: bool


def spots(number: int | None = None) -> list[Spot]:
    """Python is told neither of a dprintf nor of gdb's own breakpoints, so this reads the table."""
    command = "maint info breakpoints" if number is None else f"info breakpoints {number}"
    found, kind = [], ""
    for line in output_of(f"with print address on -- {command}").splitlines():
        if row := _ROW.match(line):
            kind = kind if row[2] else row[3].rpartition(" ")[0].strip()
            if row[6]:
                name, is_enabled = row[1] + (row[2] or ""), (row[4], row[5]) == ("y", "")
                found.append(Spot(int(row[1]), name, kind, int(row[6], 16), is_enabled))
    return found


def was_hit(number: int) -> bool:
    return "already hit" in output_of(f"info breakpoints {number}")


def give_up_returns() -> None:
    """The shadow leaves the frames of a work-item that waits, and gdb would take that for returns."""
    note_once(
        "a work-item waits at a barrier, so its frames are left for another's, and what awaits "
        'their end is given up. Choose one work-item with "work-item X" to keep them.'
    )
    numbers = {it.number for it in spots() if it.is_enabled and is_in_skeleton(it.address)}
    for it in gdb.breakpoints():
        if isinstance(it, untyped.FinishBreakpoint) and it.number in numbers:
            it.enabled = False
            getattr(it, "out_of_scope", lambda: None)()


def disable_namesakes(breakpoint: gdb.Breakpoint) -> None:
    """A function's name also matches the code that really runs, in whichever work-item."""
    if breakpoint not in user_breakpoints() or ":" in (breakpoint.location or ":"):
        return
    own = spots(breakpoint.number)
    if len(own) < 2 or not any(is_in_skeleton(it.address) for it in own):
        return
    for spot in own:
        symtab = gdb.find_pc_line(spot.address).symtab
        if spot.is_enabled and (not symtab or "cldbg-marked-" in symtab.filename):
            output_of(f"disable {spot.name}")


class PendingConditions:
    """Once a pending breakpoint's condition has been changed, gdb disables the breakpoint at the
    first library that lacks its file. It spares one that is disabled already."""

    def __init__(self) -> None:
        self._held: list[gdb.Breakpoint] = []
        gdb.events.breakpoint_modified.connect(self._on_change)

    def hold(self) -> None:
        for it in user_breakpoints():
            if it.pending and it.enabled and it.condition and ".cl" in (it.location or ""):
                it.enabled = False
                self._held.append(it)

    def release(self) -> None:
        while self._held:
            if (breakpoint := self._held.pop()).is_valid():
                breakpoint.enabled = True

    def _on_change(self, breakpoint: gdb.Breakpoint) -> None:
        if breakpoint in self._held and not breakpoint.pending:
            self._held.remove(breakpoint)
            breakpoint.enabled = True


def create(location: Location, temporary: bool = False) -> gdb.Breakpoint:
    """Its file may have any character in its name."""
    place: dict[str, object] = (
        {"line": location.line} if location.line else {"function": location.function}
    )
    make: Callable[..., gdb.Breakpoint] = gdb.Breakpoint
    return quietly(lambda: make(source=location.file, temporary=temporary, **place))


def is_findable(function: str) -> bool:
    """gdb takes the name for a typedef's if the host has a variable such as "cl_kernel NAME"."""
    try:
        return bool(gdb.decode_line(f"{SKELETON_UNIT}:{function}")[1])
    except gdb.error:
        return False


def start_of(function: Function) -> Location:
    """By its name, one breakpoint serves all programs. gdb looks each up anew at every build."""
    stops = [it for it in function.sites if it.address]
    if not stops or is_findable(function.name):
        return Location(SKELETON_UNIT, function.name)
    first = min(stops, key=lambda it: it.address)
    return Location(first.file, line=first.first_line)


def replace_misread(programs: Programs, give: Callable[[gdb.Breakpoint, str], None]) -> None:
    """A breakpoint on a function that is not findable would stay pending. GIVE sets a condition."""
    for old in [it for it in user_breakpoints() if it.pending]:
        name = parse_location(old.location or "")
        named = [it for it in programs.functions() if Location(function=it.name) == name]
        places = [it for it in dict.fromkeys(map(start_of, named)) if it.line and old.enabled]
        for place in places:
            new = create(place, old.temporary)
            new.commands, new.ignore_count = old.commands or "", old.ignore_count
            give(new, old.condition or "")
            note(
                f"this gdb takes {name.function} for the host's variable, so breakpoint "
                f"{new.number} at {place.file}:{place.line} replaces breakpoint {old.number}."
            )
        if places:
            old.delete()


@dataclass
class AwaitedPlace:
    """A line or function that waits for a kernel to have it: the host and LLVM have many too."""

    location: Location
    condition: str
    files: set[str] = field(default_factory=set)  # The files that have got a breakpoint for it.

    def new_locations(self, program: Program) -> list[Location]:
        wanted, locations = self.location, []
        for it in program.functions:
            if it.first_line <= wanted.line <= it.last_line or it.name == wanted.function != "":
                location = wanted._replace(file=it.file)
                if wanted.function and program.has_markers:
                    location = start_of(it)
                if location.file not in self.files:
                    self.files.add(location.file)
                    locations.append(location)
        return locations
