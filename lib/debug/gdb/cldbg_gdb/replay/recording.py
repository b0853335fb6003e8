"""Opening a recording in gdb, and what it says of its launch."""

from __future__ import annotations

import contextlib
import re
from pathlib import Path
from typing import NamedTuple

import gdb

from ..api import output_of
from ..core.definitions import Definitions
from ..core.work_items import Id, WorkItem
from . import stub


class Region(NamedTuple):
    """A variable or a buffer."""

    name: str
    function: str  # Empty for a buffer, and at the program's scope.
    addresses: range


def quoted(path: str) -> str:
    """One word for the commands that split their arguments as a shell does."""
    return re.sub(r"""[\s\\'"]""", r"\\\g<0>", path)


def sizes_of(text: str, missing: int) -> Id:
    return (*map(int, text.split(",")), missing, missing)[:3]


def is_unchanged(name: str, copy: str) -> bool:
    own, recorded = Path(name), Path(copy).read_bytes()
    with contextlib.suppress(OSError):
        return (
            own.is_file() and own.stat().st_size == len(recorded) and own.read_bytes() == recorded
        )
    return False


class Recording:
    def __init__(self, tools_folder: Path, folder: Path) -> None:
        self._tools_folder = tools_folder
        self._folder = folder
        self._launch: list[str] = []
        self.regions: list[Region] = []
        self.definitions = Definitions("")

    def is_open(self) -> bool:
        return bool(self._launch)

    def open(self, file: str, is_for_editor: bool) -> stub.Answer:
        stub.connect(self._tools_folder)
        answer = stub.ask("open", file, self._folder)
        for name, copy in answer.all("source"):
            # An editor has the user's own file open, with the breakpoints in it.
            if not (is_for_editor and is_unchanged(name, copy)):
                output_of(f"set substitute-path {quoted(name)} {quoted(copy)}")
        output_of(f"file {quoted(answer.text('skeleton'))}")
        self._launch = answer.all("launch")[0]
        self.definitions = Definitions(answer.text("definitions"))
        for name, function, start, size in answer.all("region"):
            self.regions.append(Region(name, function, range(int(start), int(start) + int(size))))
        return answer

    def region_at(self, address: int) -> Region | None:
        return next((it for it in self.regions if address in it.addresses), None)

    def rows(self) -> range:
        x, y, z = sizes_of(self._launch[4], 1)
        return range(x * y * z)

    def work_item(self, row: int) -> WorkItem:
        if not self.is_open():
            raise gdb.GdbError("No recording is open.")
        whole, usual, offset, origin, size = map(sizes_of, self._launch, (1, 1, 0, 0, 1))
        local = (row % size[0], row // size[0] % size[1], row // (size[0] * size[1]))
        return WorkItem(
            global_id=tuple(first + at for first, at in zip(origin, local)),
            local_id=local,
            group_id=tuple((at - first) // step for at, first, step in zip(origin, offset, usual)),
            local_size=size,
            global_size=whole,
            dimensions=self._launch[0].count(",") + 1,
            row=row,
            group_count=tuple(-(-count // step) for count, step in zip(whole, usual)),
            global_offset=offset,
        )
