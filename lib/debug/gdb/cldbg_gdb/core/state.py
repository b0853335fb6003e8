"""The memory that lib/debug/shadow/state.h lays out."""

from __future__ import annotations

import json
import struct
from typing import NamedTuple

import gdb

from .programs import Function, Programs, Site, Variable
from .work_items import Id, WorkItem

WORD = 8
ROW_WORDS = 13
CALL_WORDS = 3
VARIABLE_WORDS = 3


def read_words(address: int, count: int) -> tuple[int, ...]:
    memory = gdb.selected_inferior().read_memory(address, count * WORD)
    return struct.unpack(f"={count}Q", bytes(memory))


class Call(NamedTuple):
    """A call of a function in a work-item. No other in the process has its serial number."""

    function: Function
    serial: int


class State:
    def __init__(self, fields: str, programs: Programs) -> None:
        """FIELDS has the address and the size of each."""
        self._fields: dict[str, list[int]] = json.loads(fields)
        self._programs = programs
        self._wanted: dict[int, int] = {}

    def get(self, name: str) -> int:
        return read_words(self._fields[name][0], 1)[0]

    def set(self, name: str, *words: int) -> None:
        address = self._fields[name][0]
        if read_words(address, len(words)) != words:  # gdb tells an editor of each write.
            gdb.selected_inferior().write_memory(address, struct.pack(f"={len(words)}Q", *words))

    def _three(self, name: str) -> Id:
        return read_words(self._fields[name][0], 3)

    def _entry(self, table: str, index: int, words: int) -> tuple[int, ...]:
        start, size = self._fields[table]
        return read_words(start + index * words * WORD % size, words)

    def _own_entry(self, table: str, number: int, row: int, words: int) -> tuple[int, ...]:
        return self._entry(table, number * self.get("row_count") + row, words)

    def follow(self, work_item: Id | None) -> None:
        """None follows them all."""
        self.set("follows_all", work_item is None)
        self.set("followed", *(work_item or (0, 0, 0)))
        is_current = self.get("is_running") and work_item == self.work_item().global_id
        self.set("is_followed", work_item is None or is_current)

    def want(self, bits: dict[int, int]) -> None:
        """BITS are by a site's number, and conditions.py says what they mean."""
        changed = {site for site, _ in bits.items() ^ self._wanted.items()}
        if changed:
            marks = bytes(bits.get(site, 0) for site in range(min(changed), max(changed) + 1))
            start = self._fields["wanted_sites"][0] + min(changed)
            gdb.selected_inferior().write_memory(start, marks)
        self._wanted = bits

    def wanted_at(self, site: Site) -> int:
        return self._wanted.get(site.number, 0)

    def work_item(self, row: int | None = None) -> WorkItem:
        """The current one, or the one in another ROW of its group."""
        row = self.get("row") if row is None else row
        size = self._three("local_size")
        local = (row % size[0], row // size[0] % size[1], row // (size[0] * size[1]))
        own = tuple(origin + at for origin, at in zip(self._three("group_origin"), local))
        group, whole = self._three("group_id"), self._three("global_size")
        count, offset = self._three("group_count"), self._three("global_offset")
        dimensions, sub_group = self.get("dimensions"), self._entry("rows", row, ROW_WORDS)[-5:]
        return WorkItem(own, local, group, size, whole, dimensions, row, count, offset, sub_group)

    def site(self, row: int | None = None) -> Site | None:
        """The last that a work-item has come to. None if it has not started in this group."""
        serial, site, *_ = self._entry("rows", self.get("row") if row is None else row, ROW_WORDS)
        has_started = serial >= self.get("first_serial_of_group")
        return self._programs.sites.get(site) if has_started else None

    def statement(self, row: int) -> Site | None:
        """As site(), but never a loop's test or step."""
        return self.site(row) and self._programs.sites.get(self._entry("rows", row, ROW_WORDS)[3])

    def stack(self, row: int | None = None) -> list[Call]:
        """Innermost first. Empty for a work-item that has finished."""
        row = self.get("row") if row is None else row
        _, _, has_finished, *_ = self._entry("rows", row, ROW_WORDS)
        calls: list[Call] = []
        site = None if has_finished else self.site(row)
        while site:
            serial, caller, _ = self._own_entry("calls", site.function.number, row, CALL_WORDS)
            if calls and serial >= calls[-1].serial:
                break
            calls.append(Call(site.function, serial))
            site = self._programs.sites.get(caller)
        return calls

    def argument(self, parameter: Variable) -> int:
        """What the kernel's pointer parameter was at the kernel's start."""
        return self._entry("arguments", parameter.number, 1)[0]

    def slot_of(self, variable: Variable) -> int:
        """Where shown_address() lies."""
        return self._fields["addresses"][0] + variable.number * WORD

    def shown_address(self, variable: Variable) -> int:
        """Where the skeleton finds it, or 0."""
        return self._entry("addresses", variable.number, 1)[0]

    def address(self, variable: Variable, row: int) -> int:
        """Zero unless the work-item in ROW has come to the variable's declaration."""
        address, serial, owner = self._own_entry("variables", variable.number, row, VARIABLE_WORDS)
        # The entry may be left from an earlier work-item, or belong to another variable.
        is_own = serial == self._entry("rows", row, ROW_WORDS)[0] and owner == variable.number
        return address if is_own else 0
