"""What the extension says when the program stops or ends."""

from __future__ import annotations

import shlex
from os.path import basename
from typing import Callable

import gdb

from ..api import output_of, show_output_of
from ..core import runtime
from ..core.events import Arrival, Miss, Progress, Reason, Stop, Target
from ..core.variables import Reading, Variables
from ..core.watches import Change, Watch
from ..core.work_items import WorkItem, format_id
from .builtins import builtin, can_replace
from .displays import Displays
from .frames import heading, show_source_line
from .views import show

PREFIX_NOTE = (
    'the commands of this gdb cannot be replaced. Put "work-item" before print, display, watch and '
    "the other commands that take an expression, or they may show wrong values."
)
NO_LAYER_NOTE = (
    "the OpenCL layer did not load. This process made no OpenCL call (gdb does not follow its "
    'children), or found no runtime, or has a loader without layers that "cldbg debug" did not '
    "replace."
)
BINARIES_NOTE = (
    "some programs came from binaries, which have no markers. If those come from a cache that "
    'your program keeps, empty it, or add "--refuse-binaries" to "cldbg debug".'
)
MOST_COPIES_NAMED = 3
WATCH_TITLES = {
    gdb.BP_WATCHPOINT: "Watchpoint",
    gdb.BP_HARDWARE_WATCHPOINT: "Hardware watchpoint",
    gdb.BP_READ_WATCHPOINT: "Hardware read watchpoint",
    gdb.BP_ACCESS_WATCHPOINT: "Hardware access (read/write) watchpoint",
}


class Reports:
    """The session's front end."""

    def __init__(self, variables: Variables, write: Callable[[str], None] | None = None) -> None:
        """WRITE takes the notes, in gdb's place."""
        self.displays: Displays | None = None
        self._variables = variables
        self._write: Callable[[str], None] = write or gdb.write
        self._announced: WorkItem | None = None
        self._said: set[str] = set()

    def on_note(self, text: str) -> None:
        self._write(f"cldbg: {text}\n")

    def _note_once(self, text: str) -> None:
        if text not in self._said:
            self._said.add(text)
            self.on_note(text)

    def on_stop(self, stop: Stop) -> None:
        if is_silent(stop):
            return
        if stop.has_moved_to_kernel:
            show_output_of("frame")
        for change in stop.changes:
            show_change(change)
        if stop.arrival or stop.changes:
            self._show_place(stop.arrival)
        if stop.result:
            show_result(stop.result)
        if stop.arrival or stop.changes:
            show_output_of(builtin("display", ""))
        if self.displays:
            self.displays.show()
        if stop.work_item:
            self._announce(stop, stop.work_item)
            if not can_replace():
                self._note_once(PREFIX_NOTE)
        elif stop.is_in_kernel:
            self.on_note("no marker tells which work-item this is, or where its variables lie.")
            self._note_once(runtime.caveat(stop.runtime))

    def on_exit(self, miss: Miss | None) -> None:
        self._announced = None
        for cause in explain(miss) if miss else []:
            self.on_note(cause)

    def _show_place(self, arrival: Arrival | None) -> None:
        """Prints a stop as gdb would have."""
        frame = gdb.selected_frame()
        function = self._variables.function_of(frame)
        if not function:
            show_output_of("frame")
            return
        if not arrival or arrival.step_began_in is not function:
            gdb.write(f"{title_of(arrival) if arrival else ''}{heading(frame, self._variables)}\n")
        show_source_line()

    def _announce(self, stop: Stop, work_item: WorkItem) -> None:
        reason = stop.arrival.reason if stop.arrival else None
        if reason is Reason.FINISHED:
            gdb.write(f"[Work-item {work_item} has finished]\n")
        elif (
            reason is Reason.BREAKPOINT
            or stop.signal
            or stop.changes
            or work_item != self._announced
        ):
            remark = "" if stop.is_chosen else ", not the chosen one"
            gdb.write(f"[Work-item {work_item}{remark}]\n")
        self._announced = work_item


def watch_title(watch: Watch) -> str:
    return f"{WATCH_TITLES[watch.type]} {watch.number}: {watch.text}"


def show_change(change: Change) -> None:
    gdb.write(f"\n{watch_title(change.watch)}\n\n")
    if change.old is None:
        gdb.write(f"Value = {show(change.new)}\n")
    else:
        gdb.write(f"Old value = {show(change.old)}\nNew value = {show(change.new)}\n")


def show_result(result: Reading) -> None:
    if isinstance(result.value, gdb.Value):
        gdb.set_convenience_variable("_cldbg_result", result.value)
        gdb.write("Value returned is " + output_of("print $_cldbg_result"))
    else:
        gdb.write(f"The value that {result.name} returned cannot be shown: {show(result.value)}\n")


def is_silent(stop: Stop) -> bool:
    hit = stop.arrival.breakpoints if stop.arrival else []
    silences = [it.silent or (it.commands or "").startswith("silent\n") for it in hit]
    silences += [(it.watch.commands or "").startswith("silent\n") for it in stop.changes]
    return bool(silences) and all(silences)


def title_of(arrival: Arrival) -> str:
    if arrival.reason is Reason.BREAKPOINT:
        first = arrival.breakpoints[0]
        kind = "Temporary breakpoint" if first.temporary else "Breakpoint"
        return f"\n{kind} {first.number}, "
    return "\n" if arrival.reason is Reason.GOAL else ""


def explain(miss: Miss) -> list[str]:
    remedies = [f'stopping in kernels needs "set {it}".' for it in miss.wrong_settings]
    if miss.saw_binaries:
        remedies.append(BINARIES_NOTE)
    return causes_of(miss) + remedies


def causes_of(miss: Miss) -> list[str]:
    if miss.progress is Progress.NO_LAYER:
        return [NO_LAYER_NOTE]
    if miss.progress is Progress.NO_MARKERS:
        return ["no kernel with markers ran."]
    causes = []
    for place in miss.unknown_places:
        what = f"line {place.line}" if place.line else f"a function {place.function}"
        causes.append(f"no kernel that was built has {what}.")
    for stray in miss.stray_breakpoints:
        causes.append(
            f"breakpoint {stray.number} ({stray.location}) is at no statement of a kernel that "
            "was built."
        )
        for copy in stray.copies[:MOST_COPIES_NAMED]:
            where = shlex.quote(f"{copy.file}:{copy.line}")
            causes.append(f"the text of that line went into a generated source: --break {where}")
    ending = "."
    if miss.was_changing_work_item:
        ending = ' after that point. "run" starts again, with it chosen.'
    places = " or ".join(dict.fromkeys(map(describe, miss.targets)))
    if miss.chosen and miss.progress < Progress.CHOSEN_RAN:
        causes.append(f"work-item {format_id(miss.chosen)} did not run{ending}")
    elif miss.chosen and places:
        causes.append(f"work-item {format_id(miss.chosen)} never reached {places}{ending}")
    elif places:
        causes.append(f"no work-item reached {places}{ending}")
    return causes


def describe(target: Target) -> str:
    place = f"{basename(target.site.file)}:{target.site.first_line}"
    return f"{place} with {target.condition}" if target.condition else place
