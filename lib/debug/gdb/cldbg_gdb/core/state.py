"""The memory through which the markers of ../markers.cl and the debugger talk."""

from __future__ import annotations

import enum
import struct
from typing import NamedTuple

import gdb

from .work_items import Id, WorkItem

WORD = 8
ROW_WORDS = 5
VARIABLE_WORDS = 4


class Event(enum.IntFlag):
    NONE = 0
    SITE = 2
    ENTER = 4
    LEAVE = 8
    YIELD = 16
    FINISH = 32
    CALL = 64
    OTHER = 128
    RETURN = 256


def read_words(address: int, count: int) -> tuple[int, ...]:
    memory = gdb.selected_inferior().read_memory(address, count * WORD)
    return struct.unpack(f"={count}Q", bytes(memory))


def write_words(address: int, *words: int) -> None:
    gdb.selected_inferior().write_memory(address, struct.pack(f"={len(words)}Q", *words))


class Published(NamedTuple):
    """Where a work-item has said that one of its variables lies."""

    address: int
    size: int


class State:
    def __init__(self, address: int, layout: gdb.Type) -> None:
        self._fields = {
            field.name: (address + field.bitpos // 8, field.type.sizeof)
            for field in layout.fields()
            if field.type
        }
        self._wanted: dict[int, int] = {}

    def get(self, name: str) -> int:
        return read_words(self._fields[name][0], 1)[0]

    def set(self, name: str, *words: int) -> None:
        write_words(self._fields[name][0], *words)

    def _three(self, name: str) -> Id:
        return read_words(self._fields[name][0], 3)

    def _entry(self, table: str, index: int, words: int) -> tuple[int, ...]:
        start, size = self._fields[table]
        return read_words(start + index * words * WORD % size, words)

    def follow(self, work_item: Id | None) -> None:
        """None follows them all."""
        self.set("follows_all", work_item is None)
        self.set("followed", *(work_item or (0, 0, 0)))
        is_current = self.get("is_running") and work_item == self.work_item().global_id
        self.set("is_followed", work_item is None or is_current)

    def want(self, bits: dict[int, int]) -> None:
        """BITS are by a site's number, and conditions.py says what they mean."""
        start, size = self._fields["wanted_sites"]
        wanted = {site % size: it for site, it in bits.items()}
        changed = {site for site, _ in wanted.items() ^ self._wanted.items()}
        if changed:
            marks = bytes(wanted.get(site, 0) for site in range(min(changed), max(changed) + 1))
            gdb.selected_inferior().write_memory(start + min(changed), marks)
        self._wanted = wanted

    def work_item(self, row: int | None = None) -> WorkItem:
        """The current one, or the one in another ROW of its group."""
        row = self.get("row") if row is None else row
        size = self._three("local_size")
        local = (row % size[0], row // size[0] % size[1], row // (size[0] * size[1]))
        own = tuple(origin + at for origin, at in zip(self._three("group_origin"), local))
        group, whole = self._three("group_id"), self._three("global_size")
        count, offset = self._three("group_count"), self._three("global_offset")
        return WorkItem(own, local, group, size, whole, self.get("dimensions"), row, count, offset)

    def last_site(self, row: int) -> int | None:
        """That of its last statement. None if that work-item of the current group has not started."""
        serial, site, *_ = self._entry("rows", row, ROW_WORDS)
        return site if serial >= self.get("first_serial_of_group") else None

    def argument(self, number: int) -> int:
        """What the kernel's pointer parameter with that NUMBER was at the kernel's start."""
        return self._entry("arguments", number, 1)[0]

    def variable_capacity(self) -> int:
        """How many variables each work-item of the group can publish."""
        return self._fields["variables"][1] // (
            VARIABLE_WORDS * WORD * max(self.get("row_count"), 1)
        )

    def variable(self, number: int, row: int) -> Published | None:
        """None unless the work-item in ROW has come to the variable's declaration."""
        index = number * self.get("row_count") + row
        address, size, serial, owner = self._entry("variables", index, VARIABLE_WORDS)
        # The entry may be left from an earlier work-item, or belong to another variable.
        if not serial or serial != self._entry("rows", row, ROW_WORDS)[0] or owner != number:
            return None
        return Published(address, size)
