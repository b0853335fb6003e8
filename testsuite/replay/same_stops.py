"""Sourced at a session's first stop, from where it goes on with a breakpoint on every line.

A replay of ./recording saves in ./stops.json where it stops, and after which event. A live session
finds that file. It must stop alike, and show each variable as ./recorded-values has it there.
"""

from __future__ import annotations

import ast
import json
import os
import re
import sys
import tempfile
from collections import Counter
from itertools import zip_longest
from pathlib import Path
from typing import Any, Callable, Iterator

import gdb

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).parent))
from recorded import Recorded
from shown_values import agrees, parse

STOPS = Path("stops.json")
VISITS = 5  # Of each line, after which its breakpoints go, or a long loop would take minutes.


class Difference(Exception):
    pass


def ask(command: str) -> str:
    return gdb.execute(command, to_string=True)


def frames() -> list[gdb.Frame]:
    found = [gdb.newest_frame()]
    while (caller := found[-1].older()) and caller.function():
        found.append(caller)
    return found


def stops(has_ended: Callable[[], bool]) -> Iterator[list[Any]]:
    """Each as its frames' functions and lines, and the lines whose breakpoints are hit."""
    source = gdb.newest_frame().find_sal().symtab
    for line in range(1, Path(source.fullname()).read_bytes().count(b"\n") + 1):
        ask(f"break -source '{source.filename}' -line {line}")
    own = [it for it in gdb.breakpoints() if it.visible]
    lines = {it.number: line for line, it in enumerate(own, 1)}
    events: list[Any] = []
    gdb.events.stop.connect(events.append)
    visits: Counter[int] = Counter()
    while not has_ended():
        hits = events[-1].breakpoints if events else []
        places = [[it.name(), it.find_sal().line] for it in frames()]
        yield [places, sorted(lines[it.number] for it in hits)]
        visits[places[0][1]] += 1
        for breakpoint in hits if visits[places[0][1]] >= VISITS else []:
            breakpoint.delete()
        ask("continue")


def by_print(names: list[str]) -> list[str]:
    return [ask(f"print {it}").strip().partition(" = ")[2] for it in names]


def by_python(names: list[str]) -> list[str]:
    return [str(gdb.parse_and_eval(it)) for it in names]


def by_mi(names: list[str]) -> list[str]:
    """GDB/MI writes to the standard output, whatever Python asks for."""
    requests = " ".join(f'"-data-evaluate-expression {it}"' for it in names)
    with tempfile.TemporaryFile("w+") as file:
        gdb.flush()
        own_output = os.dup(1)
        os.dup2(file.fileno(), 1)
        try:
            gdb.execute(f"interpreter-exec mi {requests}")
            gdb.flush()
        finally:
            os.dup2(own_output, 1)
            os.close(own_output)
        file.seek(0)
        return list(map(ast.literal_eval, re.findall(r"\^done,value=(.*)", file.read())))


class Checker:
    def __init__(self, recorded: Recorded) -> None:
        self.values = 0
        self._recorded = recorded
        self._addresses: dict[int, int] = {}
        for region, it in enumerate(recorded.regions):
            if it["is_buffer"] or (it["is_global"] and recorded.values[1][region] != "opaque"):
                value = gdb.parse_and_eval(it["name"])
                start = value if it["is_buffer"] else value.address
                if start is not None and start.type.strip_typedefs().code == gdb.TYPE_CODE_PTR:
                    self._addresses[region] = int(start)

    def _known(self, value: Any) -> Any:
        """With None for each part that may be anything, and for a whole that has only those."""
        if isinstance(value, list):
            parts = list(map(self._known, value))
            return parts if any(parts) else None
        kind, *rest = value.split()
        has_no_target = kind == "pointer" and int(rest[0]) not in self._addresses
        return None if kind == "unavailable" or has_no_target else value

    def _is_address_of(self, region: int, address: int) -> bool:
        return self._addresses[region] == address

    def _check_frame(self, frame: gdb.Frame, site: Any, values: dict[int, Any]) -> None:
        frame.select()
        regions = {self._recorded.regions[it]["name"]: it for it in reversed(site["scope"])}
        regions.pop("", None)
        for name, region in regions.items():
            symbol = gdb.lookup_symbol(name)[0]
            if symbol and symbol.needs_frame and (start := symbol.value(frame).address) is not None:
                self._addresses[region] = int(start)
        wanted = {name: it for name in regions if (it := self._known(values[regions[name]]))}
        for road in (by_print, by_python, by_mi) if wanted else ():
            for name, text in zip_longest(wanted, road(list(wanted))):
                if not text or not agrees(wanted[name], parse(text), self._is_address_of):
                    raise Difference(f"{road.__name__}, {name} is {text}, and not {wanted[name]}")
        self.values += len(wanted)

    def check_stop(self, position: int, places: list[Any]) -> None:
        recorded, shown = self._recorded, list(map(tuple, places))
        stacks = [it for it in recorded.stacks(position) if recorded.places(it) == shown]
        if not stacks:
            raise Difference("the recording has other frames")
        for frame, site in zip(reversed(frames()), stacks[0]):
            self._check_frame(frame, recorded.sites[site], recorded.values[position])


def save_replay() -> None:
    from cldbg_gdb.replay import stub

    row = int(stub.ask("where").text("row"))
    replayed = stops(lambda: stub.ask("halt").has("finished"))
    listed = [(it, int(stub.ask("where").text("events"))) for it in replayed]
    STOPS.write_text(json.dumps([row, listed]))


def check_live() -> str:
    for setting in ("print elements", "print repeats", "print max-depth", "max-value-size"):
        ask(f"set {setting} unlimited")
    ask("set charset ASCII")
    row, replayed = json.loads(STOPS.read_text())
    checker = Checker(Recorded(row))
    for live, expected in zip_longest(stops(lambda: not gdb.selected_thread()), replayed):
        if not expected or live != expected[0]:
            return f"DIFFERENT: the stop is {live}, and in the replay {expected}"
        try:
            checker.check_stop(expected[1], live[0])
        except (Difference, gdb.error) as difference:
            return f"DIFFERENT at {live[0]}, after event {expected[1]}: {difference}"
    return f"EQUAL: {len(replayed)} stops, {checker.values} values"


if STOPS.exists():
    print(check_live())
else:
    save_replay()
