"""Sourced at the first stop of a session with a breakpoint on every line. A replay saves its stops
in $STOPS_FILE, and a live session, which finds that file, compares its own with them."""

from __future__ import annotations

import json
import os
import re
import sys
from itertools import zip_longest
from pathlib import Path
from typing import Any, Iterator

import gdb

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).parent))
from shown_values import parse

VISITS = 5  # Of each line, after which its breakpoints go, or a long loop would take minutes.


def ask(command: str) -> str:
    return gdb.execute(command, to_string=True)


def stops(is_live: bool) -> Iterator[dict[str, Any]]:
    """A replay cannot run past the kernel's end, and a live session cannot stay there."""
    if not is_live:
        from cldbg_gdb.replay import stub

    events: list[Any] = []
    gdb.events.stop.connect(events.append)
    visits: dict[int, int] = {}
    ask("run")
    while gdb.selected_thread() and (is_live or not stub.ask("halt").has("finished")):
        hit = events[-1].breakpoints
        frames = re.findall(
            r"^#\d+ +(?:0x\w+ in )?(\S+) .*\.cl:\d+$", ask("backtrace"), re.MULTILINE
        )
        listed = (ask("info locals -q") + ask("info args -q")).splitlines()
        line = gdb.selected_frame().find_sal().line
        yield {
            "place": f"line {line} in {frames}, for the lines {sorted(it.number for it in hit)}",
            "values": dict(reversed([it.split(" = ", 1) for it in listed])),
        }
        visits[line] = visits.get(line, 0) + 1
        for breakpoint in hit if visits[line] == VISITS else []:
            breakpoint.delete()
        ask("continue")


def agrees(replayed: Any, live: Any) -> bool:
    """What the recording has no value for may be anything, and pointers lead into other memory."""
    if isinstance(replayed, list):
        if isinstance(live, bytes):  # gdb shows a whole array of characters as a string.
            live = [f"{it} " for it in live.ljust(len(replayed), b"\0")]
            replayed = [it if it[0] == "<" else f"{int(it.split()[0]) % 256} " for it in replayed]
        return len(replayed) == len(live) and all(map(agrees, replayed, live))
    if isinstance(replayed, str) and (replayed.startswith("<") or "0x" in replayed):
        return True
    return bool(replayed == live)


def difference(replayed: list[Any], live: list[Any]) -> str:
    for number, (one, other) in enumerate(zip_longest(replayed, live, fillvalue={"place": "none"})):
        if one["place"] != other["place"]:
            return f"stop {number} is {one['place']} in the replay, and {other['place']} live"
        # A replay also lists what the line is about to declare, without a value.
        for name in one["values"].keys() | other["values"].keys():
            shown, own = one["values"].get(name), other["values"].get(name)
            if not shown or not (agrees(parse(shown), parse(own)) if own else shown[0] == "<"):
                return f"at {one['place']}, {name} is {shown} in the replay, and {own} live"
    return ""


def main() -> None:
    for setting in ("print elements", "print repeats", "print max-depth", "max-value-size"):
        ask(f"set {setting} unlimited")
    ask("set charset ASCII")
    ask("set print frame-arguments none")
    file = Path(os.environ["STOPS_FILE"])
    own = list(stops(is_live=file.exists()))
    if not file.exists():
        file.write_text(json.dumps(own))
        return
    replayed = json.loads(file.read_text())
    compared = [it for stop in replayed for it in stop["values"].values()]
    count = sum(it[0] != "<" and "0x" not in it for it in compared)
    fault = difference(replayed, own)
    print(f"DIFFERENT: {fault}" if fault else f"EQUAL: {len(own)} stops, {count} values")


main()
