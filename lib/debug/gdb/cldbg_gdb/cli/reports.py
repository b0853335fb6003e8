"""What the extension says when the program stops or ends."""

from __future__ import annotations

import re
import shlex
from typing import Any, Iterator

import gdb

from ..api import note, say, speaks_to_editor
from ..core.breakpoints import AwaitedPlace, user_breakpoints
from ..core.conditions import place_of
from ..core.control import Control, Landing, Progress
from ..core.embedded import copies_of, lines_of
from ..core.locations import parse_location
from ..core.programs import Site
from ..core.work_items import Id, WorkItem, format_id

NO_LAYER_NOTE = (
    "the OpenCL layer did not load. This process made no OpenCL call (gdb does not follow its "
    'children), or found no runtime, or has a loader without layers that "cldbg debug" did not '
    "replace."
)
MOST_COPIES_NAMED = 3


class Announcer:
    """Names the work-item and the launch at a stop, live or replayed."""

    unnamed_launches = 1  # Most kernel files and recordings have only one.

    def __init__(self) -> None:
        self.last: WorkItem | None = None
        self._last_launch = 0

    def announce(self, here: WorkItem, chosen: Id | None, is_news: bool, state: str = "") -> None:
        """Unless the stop IS_NEWS, only if the work-item or the launch has changed."""
        if state:
            say(f"[Work-item {here} {state}]\n")
        elif is_news or here != self.last:
            remark = "" if chosen in (None, here.global_id) else ", not the chosen one"
            say(f"[Work-item {here}{remark}]\n")
        launch = int(gdb.convenience_variable("launch") or 0)
        if launch > self.unnamed_launches and (is_news or launch != self._last_launch):
            say(f"[Launch {launch}]\n")
        self.last, self._last_launch = here, launch


def set_launch(number: int) -> None:
    """$launch is void where the number is not known, which 0 stands for."""
    gdb.set_convenience_variable("launch", number or None)


def hits_of(event: Any) -> list[gdb.Breakpoint]:
    """The user's breakpoints that have made a stop. A temporary one is gone by now."""
    return [it for it in getattr(event, "breakpoints", []) if it.is_valid() and it.visible]


def are_silent(hits: list[gdb.Breakpoint]) -> bool:
    return bool(hits) and all(
        it.silent or (it.commands or "").startswith("silent\n") for it in hits
    )


def describe_stop(landing: Landing | None, site: Site | None) -> None:
    """What gdb says nothing of."""
    if landing and not speaks_to_editor():
        # The shadow may stand in the middle of a line, where gdb shows an address.
        say(re.sub(r"\A(#0 +)?(0x\w+( in |\t))?", "", landing.frame) + landing.displays)
    if site and (statement := scattered_statement(site)):
        note(f"the whole statement is: {statement}")


def scattered_statement(site: Site) -> str:
    """Empty unless its first line has only one token, as in some generated sources."""
    if site.first_line == site.last_line:
        return ""
    lines = [it.strip() for it in lines_of(site.file)[site.first_line - 1 : site.last_line]]
    return " ".join(lines) if lines and re.fullmatch(r"\w+|\W{1,2}", lines[0]) else ""


def causes_of_miss(control: Control, awaited: list[AwaitedPlace]) -> Iterator[str]:
    """Why the program has ended without the stop that the user asked for."""
    if control.progress <= Progress.NO_MARKERS:
        has_layer = control.progress is Progress.NO_MARKERS
        yield "no kernel with markers ran." if has_layer else NO_LAYER_NOTE
        return
    for place in (it.location for it in awaited if not it.files):
        what = f"line {place.line}" if place.line else f"a function {place.function}"
        yield f"no kernel that was built has {what}."
    in_kernels = control.breakpoint_numbers()
    for it in user_breakpoints():
        if not it.enabled or it.hit_count or it.number in in_kernels:
            continue
        spec = it.location or ""
        yield f"breakpoint {it.number} ({spec}) is at no statement of a kernel that was built."
        for copy in copies_of(parse_location(spec), control.process.programs)[:MOST_COPIES_NAMED]:
            where = shlex.quote(f"{copy.file}:{copy.line}")
            yield f"the text of that line went into a generated source: --break {where}"
    targets = [place_of(it) for it in control.goals - control.breakpoints.keys()]
    for site, conditions in control.breakpoints.items():
        condition = next(iter(conditions.values()))
        targets.append(place_of(site) + (condition and f" with {condition}"))
    places, chosen = " or ".join(dict.fromkeys(targets)), control.chosen
    ending = ' after that point. "run" starts again, with it chosen.' if control.goals else "."
    if chosen and control.progress < Progress.CHOSEN_RAN:
        yield f"work-item {format_id(chosen)} did not run{ending}"
    elif places:
        who = f"work-item {format_id(chosen)} never" if chosen else "no work-item"
        yield f"{who} reached {places}{ending}"
