"""Opening a recording in gdb, and what it says of its launch."""

from __future__ import annotations

import contextlib
import os
import re
from pathlib import Path
from typing import NamedTuple

import gdb

from ..api import output_of, untyped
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


def namesakes_of(name: str, recording: Path) -> list[str]:
    """The ends of the path NAME, longest first, in the current folder and beside the RECORDING."""
    parts = Path(name).parts[1:]
    folders = (Path.cwd(), recording.absolute().parent)
    return [str(it.joinpath(*parts[at:])) for at in range(len(parts)) for it in folders]


class Recording:
    def __init__(self, tools_folder: Path, folder: Path) -> None:
        self._tools_folder = tools_folder
        self._folder = folder
        self._launch: list[str] = []
        self._skeleton = ""
        self.regions: list[Region] = []
        self.definitions = Definitions("")

    def is_open(self) -> bool:
        return bool(self._launch)

    def open(self, file: str, is_for_editor: bool) -> stub.Answer:
        stub.connect(self._tools_folder)
        answer = stub.ask("open", file, self._folder)
        for name, copy in answer.all("source"):
            # An editor has the user's own file open, with the breakpoints in it. The recording
            # may have come from another machine, together with that file.
            own = [name, *namesakes_of(name, Path(file))] if is_for_editor else []
            shown = next((it for it in own if is_unchanged(it, copy)), copy)
            if shown != name:
                output_of(f"set substitute-path {quoted(name)} {quoted(shown)}")
        self._skeleton = answer.text("skeleton")
        self.restore_skeleton()
        self._launch = answer.all("launch")[0]
        self.definitions = Definitions(answer.text("definitions"))
        for name, function, start, size in answer.all("region"):
            self.regions.append(Region(name, function, range(int(start), int(start) + int(size))))
        return answer

    def restore_skeleton(self) -> None:
        """An editor may have named a program, which must not take the skeleton's place."""
        if self._skeleton and untyped.current_progspace().filename != os.path.realpath(
            self._skeleton
        ):
            output_of(f"file {quoted(self._skeleton)}")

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
