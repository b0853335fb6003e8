"""What ./recorded-values says of one work-item in ./recording."""

import json
import subprocess


class Recorded:
    def __init__(self, row):
        lines = subprocess.check_output(["./recorded-values", "recording", str(row)]).splitlines()
        program, *self.events = map(json.loads, lines)
        self.work_item, self.rows = ",".join(map(str, program["work_item"])), program["rows"]
        self.regions, self.sites = program["regions"], program["sites"]
        self.values = [{}]  # For each position.
        for event in self.events:
            changes = {int(region): value for region, value in event["changes"].items()}
            self.values.append({**self.values[-1], **changes})

    def stacks(self, at):
        """The sites of the frames, innermost last. A position may hold two places."""
        last, following = self.events[at - 1], self.events[min(at, len(self.events) - 1)]
        stacks = [last["frames"]]
        if last["kind"] == "leave":
            stacks = [last["frames"][:-1]]
        if following["kind"] in ("leave", "barrier"):
            stacks.append([*following["frames"][:-1], following["site"]])
        return stacks

    def places(self, stack):
        return [(self.sites[it]["function"], self.sites[it]["line"]) for it in reversed(stack)]

    def line_starts(self):
        """The positions at which the work-item comes to a statement from another line."""
        starts, lines = set(), {}
        for at, event in enumerate(self.events, 1):
            if event["kind"] in ("reach", "call", "barrier", "enter"):
                line, depth = self.sites[event["site"]]["line"], len(event["frames"])
                if event["kind"] == "reach" and lines[depth] != line:
                    starts.add(at)
                lines[depth] = None if event["kind"] == "enter" else line
        return starts
