"""What the extension says when the program stops or ends."""

from __future__ import annotations

import re
import shlex
from os.path import basename
from typing import Callable

import gdb

from ..api import speaks_to_editor, untyped
from ..core import runtime
from ..core.breakpoints import quietly
from ..core.embedded import lines_of
from ..core.evaluator import Scope
from ..core.events import Miss, Progress, Stop, Target
from ..core.expressions import split_options
from ..core.locations import split_condition
from ..core.programs import Site
from ..core.watches import Change, Watch, Watches
from ..core.work_items import WorkItem, format_id
from .views import show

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
LANDING_REASONS = {"site": "goto", "finish": "step", "show": "exception"}
WATCH_TITLES = {
    gdb.BP_WATCHPOINT: "Watchpoint",
    gdb.BP_HARDWARE_WATCHPOINT: "Hardware watchpoint",
    gdb.BP_READ_WATCHPOINT: "Hardware read watchpoint",
    gdb.BP_ACCESS_WATCHPOINT: "Hardware access (read/write) watchpoint",
}


class Reports:
    """The session's front end."""

    def __init__(self, write: Callable[[str], None] | None = None) -> None:
        """WRITE takes the place of gdb's."""
        self.last_reason = ""  # Of a landing, in DAP's words.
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
        landing = None if stop.hits else stop.landing
        reason = LANDING_REASONS[landing.reason] if landing else ""
        self.last_reason = "data breakpoint" if stop.changes else reason
        if is_silent(stop):
            return
        for change in stop.changes:
            self._write(change_text(change))
        if landing and not speaks_to_editor():
            # The shadow may stand in the middle of a line, where gdb shows an address.
            self._write(re.sub(r"\A(#0 +)?(0x\w+( in |\t))?", "", landing.frame) + landing.displays)
        if stop.site and (statement := scattered_statement(stop.site)):
            self.on_note(f"the whole statement is: {statement}")
        if stop.work_item:
            self._announce(stop, stop.work_item)
        elif stop.is_in_kernel:
            self.on_note("no marker tells which work-item this is, or where its variables lie.")
            self._note_once(runtime.caveat(stop.runtime))

    def on_exit(self, miss: Miss | None) -> None:
        self._announced = None
        for cause in explain(miss) if miss else []:
            self.on_note(cause)

    def _announce(self, stop: Stop, work_item: WorkItem) -> None:
        if stop.landing and stop.landing.reason == "finish":
            self._write(f"[Work-item {work_item} has finished]\n")
        elif stop.is_hit or stop.landing or work_item != self._announced:
            remark = "" if stop.is_chosen else ", not the chosen one"
            self._write(f"[Work-item {work_item}{remark}]\n")
        self._announced = work_item


def watch(watches: Watches, kind: int, argument: str, scope: Scope) -> None:
    """The command, in a kernel's frame."""
    text, condition = split_condition(split_options(argument)[1])
    if not watches.process.function_of(scope.frame):
        untyped.Breakpoint(argument, gdb.BP_WATCHPOINT, kind)  # The kernel has no markers.
        return
    made = quietly(lambda: Watch(watches, kind, text, condition, scope.frame))
    gdb.write(watch_title(made) + "\n")


def scattered_statement(site: Site) -> str:
    """Empty unless its first line has only one token, as in some generated sources."""
    if site.first_line == site.last_line:
        return ""
    lines = [it.strip() for it in lines_of(site.file)[site.first_line - 1 : site.last_line]]
    return " ".join(lines) if lines and re.fullmatch(r"\w+|\W{1,2}", lines[0]) else ""


def watch_title(watch: Watch) -> str:
    return f"{WATCH_TITLES[watch.type]} {watch.number}: {watch.text}"


def change_text(change: Change) -> str:
    title = f"\n{watch_title(change.watch)}\n\n"
    if change.old is None:
        return f"{title}Value = {show(change.new)}\n"
    return f"{title}Old value = {show(change.old)}\nNew value = {show(change.new)}\n"


def is_silent(stop: Stop) -> bool:
    silences = [it.silent or starts_silently(it) for it in stop.hits if not isinstance(it, Watch)]
    silences += [starts_silently(it.watch) for it in stop.changes]
    return bool(silences) and all(silences)


def starts_silently(breakpoint: gdb.Breakpoint) -> bool:
    return (breakpoint.commands or "").startswith("silent\n")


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
