"""Talking to cldbg-stub. lib/debug/replay/queries.hpp lists the queries."""

from __future__ import annotations

import os
from pathlib import Path

import gdb

from ..api import ESCAPES, output_of, read_record, untyped

SETTINGS = (
    "auto-load off",  # The skeleton is made from a recording, which may come from anywhere.
    "osabi none",
    "non-stop off",
    "remotetimeout unlimited",
    # These would read whole blocks, or the skeleton's file, where a byte may have no value.
    "stack-cache off",
    "code-cache off",
    "trust-readonly-sections off",
    "may-write-memory off",
    "may-write-registers off",
    "may-call-functions off",
    "can-use-hw-watchpoints 1",
    "displaced-stepping off",
    "step-mode off",
    "language auto",
    "print thread-events off",
    "print inferior-events off",
    "confirm off",
)


class Answer:
    def __init__(self, text: str) -> None:
        self._records = [read_record(line) for line in text.split("\n")]

    def all(self, kind: str) -> list[list[str]]:
        """The further fields of each record of that kind."""
        return [it[1:] for it in self._records if it[0] == kind]

    def has(self, kind: str) -> bool:
        return bool(self.all(kind))

    def text(self, kind: str) -> str:
        return self.all(kind)[0][0]

    def remarks(self) -> list[str]:
        return [it[0] for it in self.all("remark")]


def connect(tools_folder: Path) -> None:
    if not hasattr(gdb, "RemoteTargetConnection"):
        raise gdb.GdbError("a replay needs GDB 12 or later")
    for setting in SETTINGS:
        output_of(f"set {setting}")
    # Some versions of gdb hand this command to the user's own shell.
    shell = os.environ.get("SHELL", "/bin/sh")
    os.environ.update(CLDBG_STUB=str(tools_folder / "cldbg-stub"), SHELL="/bin/sh")
    try:
        output_of('target extended-remote | exec "$CLDBG_STUB"')
    finally:
        os.environ["SHELL"] = shell


def ask(*words: object) -> Answer:
    fields = [str(word) for word in words]
    for letter, character in ESCAPES.items():
        fields = [it.replace(character, "\\" + letter) for it in fields]
    connection = untyped.selected_inferior().connection
    if not connection:
        raise gdb.GdbError("No recording is open.")
    reply = connection.send_packet("qcldbg:" + os.fsencode("\t".join(fields)).hex())
    answer = Answer(os.fsdecode(bytes.fromhex(reply.decode())))
    if answer.has("error"):
        raise gdb.GdbError(answer.text("error"))
    return answer
