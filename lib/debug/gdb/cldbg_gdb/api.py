"""Small conveniences over gdb's API, and the parts of it that its type stubs lack."""

from __future__ import annotations

import contextlib
import functools
import re
import sys
from pathlib import Path
from typing import Any, Iterator

import gdb

untyped: Any = gdb
SKELETON_PRODUCER = "cldbg skeleton"
_MI_OPTION = re.compile(rb"\0--?(?:i|in\w*|ui)[=\0]mi\d?\0")

further_interfaces: list[str] = []  # An entry for each "new-ui", by which an editor joins in.
ESCAPES = {"\\": "\\", "t": "\t", "n": "\n", "r": "\r"}


def execute(command: str, from_tty: bool = False) -> None:
    """Lets gdb's errors through as they are, not as Python's."""
    try:
        gdb.execute(command, from_tty)
    except gdb.error as failure:
        raise gdb.GdbError(str(failure)) from None


def read_record(line: str) -> list[str]:
    """The fields of a line that lib/base/support/records.hpp has written."""
    return [re.sub(r"\\(.)", lambda it: ESCAPES[str(it[1])], field) for field in line.split("\t")]


def output_of(command: str) -> str:
    return gdb.execute(command, to_string=True) or ""


@functools.lru_cache(maxsize=None)
def speaks_mi() -> bool:
    """Python cannot ask gdb which interpreter it was started with."""
    own_words = Path("/proc/self/cmdline").read_bytes().partition(b"--args\0")[0]
    return bool(_MI_OPTION.search(own_words))


def speaks_dap() -> bool:
    return "gdb.dap" in sys.modules


def speaks_to_editor() -> bool:
    return speaks_dap() or speaks_mi() or bool(further_interfaces)


def say(text: str) -> None:
    """A DAP server keeps to itself what gdb prints while the program runs."""
    if speaks_dap():
        sys.modules["gdb.dap.server"].send_event("output", {"category": "console", "output": text})
    else:
        gdb.write(text)


def note(text: str) -> None:
    say(f"cldbg: {text}\n")


@functools.lru_cache(maxsize=None)
def note_once(text: str) -> None:
    note(text)


def frames_from(frame: gdb.Frame | None) -> Iterator[gdb.Frame]:
    with contextlib.suppress(gdb.error):
        while frame:
            yield frame
            frame = frame.older()


def selected_frame() -> gdb.Frame | None:
    try:
        return gdb.selected_frame()
    except gdb.error:
        return None


def is_opencl_frame(frame: gdb.Frame | None) -> bool:
    """GDB 13 calls the language of such a frame, and of its file, "unknown"."""
    symtab = frame.find_sal().symtab if frame else None
    if not symtab:
        return False
    if symtab.filename.endswith(".cl"):
        return "cldbg-marked-" not in symtab.filename
    return frame == selected_frame() and "currently opencl" in output_of("show language")


def is_running() -> bool:
    selected = gdb.selected_thread()
    if selected and selected.is_running():
        return True  # gdbserver lists no threads meanwhile.
    return any(thread.is_running() for thread in gdb.selected_inferior().threads())


def symbols_in(block: Any) -> list[gdb.Symbol]:
    return list(block or ())


def function_block_at(address: int) -> gdb.Block | None:
    block = gdb.block_for_pc(address)
    while block and not block.function:
        block = block.superblock
    return block


def is_in_skeleton(address: int) -> bool:
    symtab = gdb.find_pc_line(address).symtab
    return bool(symtab and symtab.producer == SKELETON_PRODUCER)
