"""Sourced in a replay of ./recording: steps through work-items to their ends and back, and holds
all that gdb prints at each stop against the answers of ./recorded-values."""

import os
import re
import sys
from pathlib import Path

import gdb

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).parent))
from cldbg_gdb.replay import stub
from recorded import Recorded
from shown_values import agrees, parse


class Difference(Exception):
    pass


def ask(command):
    return gdb.execute(command, to_string=True)


def position():
    """How many events have happened, by the stub's account. Lines and frames are held to it."""
    return int(stub.ask("where").text("events"))


def is_unwritten(value):
    if isinstance(value, list):
        return all(map(is_unwritten, value))
    return value == "unavailable unwritten"


class Checker:
    def __init__(self, recorded):
        self.recorded = recorded
        self.stops = self.values = 0
        self._addresses = {}
        self._last_printed = {}
        self._buffers = {}  # The expression for each.
        for region, it in enumerate(recorded.regions):
            if it["is_buffer"]:
                self._note_buffer(region, gdb.parse_and_eval(it["name"]))
            elif it["is_global"] and recorded.values[1][region] != "opaque":
                self._buffers[region] = it["name"]

    def _note_buffer(self, region, pointer):
        """A kernel may move its pointer, so a copy is kept."""
        if pointer.type.strip_typedefs().code != gdb.TYPE_CODE_PTR:
            return  # An image.
        self._addresses[region] = int(pointer)
        if pointer.type.strip_typedefs().target().strip_typedefs().code != gdb.TYPE_CODE_VOID:
            gdb.set_convenience_variable(f"buffer{region}", pointer)
            self._buffers[region] = f"*$buffer{region}@{len(self.recorded.values[1][region])}"

    def _is_address_of(self, region, address):
        if region not in self._addresses:
            variable = self.recorded.regions[region]
            frame = gdb.newest_frame()
            while variable["function"] not in ("", frame.name()):
                frame = frame.older()
            self._addresses[region] = int(frame.read_var(variable["name"]).address)
        return self._addresses[region] == address

    def _compare(self, at, regions, name, text):
        self.values += 1
        recorded = [self.recorded.values[at][it] for it in regions]
        if not any(agrees(it, parse(text), self._is_address_of) for it in recorded):
            raise Difference(f"{name} is shown as {text}, and recorded as {recorded}")

    def _check_frame(self, at, site):
        regions = self.recorded.regions
        owed = [it for it in site["scope"] if regions[it]["name"]]
        for line in (ask("info locals -q") + ask("info args -q")).splitlines():
            name, _, text = line.partition(" = ")
            meant = [it for it in owed if regions[it]["name"] == name][:1]
            owed = [it for it in owed if it not in meant]
            # A line also lists what it declares, and a closing brace the variables of its body.
            namesakes = [
                region
                for region, it in enumerate(regions)
                if (it["name"], it["function"]) == (name, site["function"])
            ]
            self._compare(at, meant or namesakes, name, text)
        # In "int x = f();", x need not be listed while f runs.
        if owed and (
            owed != site["scope"][:1] or not is_unwritten(self.recorded.values[at][owed[0]])
        ):
            raise Difference(f"{regions[owed[0]]['name']} is not listed")

    def check_stop(self, at):
        self.stops += 1
        frames = re.findall(r"^#\d+ +(?:0x\w+ in )?(\S+) .*:(\d+)$", ask("backtrace"), re.MULTILINE)
        shown = [(function, int(line)) for function, line in frames]
        stacks = [it for it in self.recorded.stacks(at) if self.recorded.places(it) == shown]
        if not stacks:
            recorded = list(map(self.recorded.places, self.recorded.stacks(at)))
            raise Difference(f"the frames are {shown}, and recorded as {recorded}")
        for level, site in enumerate(reversed(stacks[0])):
            ask(f"select-frame {level}")
            self._check_frame(at, self.recorded.sites[site])
        ask("select-frame 0")
        for region, expression in self._buffers.items():
            if self._last_printed.get(region) is not self.recorded.values[at][region]:
                self._last_printed[region] = self.recorded.values[at][region]
                self._compare(at, [region], expression, ask(f"output {expression}").strip())

    def walk(self, command, end):
        visited = set()
        while True:
            visited.add(position())
            self.check_stop(position())
            if stub.ask("halt").has(end):
                break
            ask(command)
        if passed := self.recorded.line_starts() - visited:
            raise Difference(f'"{command}" passes over the statement at event {min(passed)}')


def main():
    for setting in ("print elements", "print repeats", "print max-depth", "max-value-size"):
        ask(f"set {setting} unlimited")
    ask("set charset ASCII")
    ask("set print frame-arguments none")
    count, stops, values = Recorded(0).rows, 0, 0
    rows = {"first": [0], "last": [count - 1], "all": range(count)}[os.environ["WORK_ITEMS"]]
    for recorded in map(Recorded, rows):
        ask("kill")
        ask(f"work-item {recorded.work_item}")
        ask("run")
        checker = Checker(recorded)
        try:
            checker.walk("step", "finished")
            checker.walk("reverse-step", "start")
        except Difference as difference:
            print(f"DIFFERENT in {recorded.work_item}, after event {position()}: {difference}")
            return
        stops, values = stops + checker.stops, values + checker.values
    print(f"EQUAL: {stops} stops, {values} values")


main()
