"""The memory that lib/debug/shadow/state.h lays out."""

from __future__ import annotations

import json
import struct
from typing import NamedTuple

import gdb

from .programs import Function, Programs, Site, Variable
from .work_items import SUB_GROUP_FUNCTIONS, Id, WorkItem

WORD = 8


def read_words(address: int, count: int) -> tuple[int, ...]:
    memory = gdb.selected_inferior().read_memory(address, count * WORD)
    return struct.unpack(f"={count}Q", bytes(memory))


class Call(NamedTuple):
    """A call of a function in a work-item. No other in the process has its serial number."""

    function: Function
    serial: int


class State:
    def __init__(self, fields: str, programs: Programs) -> None:
        """FIELDS are from describe_state, in lib/debug/shadow/programs.hpp."""
        self._fields: dict[str, list[int]] = json.loads(fields)
        self._programs = programs
        self._wanted: dict[int, int] = {}

    def address_of(self, name: str, index: int = 0) -> int:
        start, stride, length = self._fields[name]
        return start + index % length * stride

    def length_of(self, table: str) -> int:
        return self._fields[table][2]

    def get(self, name: str, index: int = 0) -> int:
        """INDEX is for a table."""
        return read_words(self.address_of(name, index), 1)[0]

    def set(self, name: str, *words: int) -> None:
        address = self.address_of(name)
        if read_words(address, len(words)) != words:  # gdb tells an editor of each write.
            gdb.selected_inferior().write_memory(address, struct.pack(f"={len(words)}Q", *words))

    def _three(self, name: str) -> Id:
        return read_words(self.address_of(name), 3)

    def _own(self, name: str, number: int, row: int) -> int:
        return self.get(name, number * self.get("row_count") + row)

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
            start = self.address_of("wanted_sites", min(changed))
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
        dimensions = self.get("dimensions")
        sub_group = read_words(self.address_of("rows.sub_group", row), len(SUB_GROUP_FUNCTIONS))
        return WorkItem(own, local, group, size, whole, dimensions, row, count, offset, sub_group)

    def site(self, row: int | None = None) -> Site | None:
        """The last that a work-item has come to. None if it has not started in this group."""
        row = self.get("row") if row is None else row
        has_started = self.get("rows.serial", row) >= self.get("first_serial_of_group")
        return self._programs.sites.get(self.get("rows.site", row)) if has_started else None

    def statement(self, row: int) -> Site | None:
        """As site(), but never a loop's test or step."""
        return self.site(row) and self._programs.sites.get(self.get("rows.statement", row))

    def stack(self, row: int | None = None) -> list[Call]:
        """Innermost first. Empty for a work-item that has finished."""
        row = self.get("row") if row is None else row
        calls: list[Call] = []
        site = None if self.get("rows.has_finished", row) else self.site(row)
        while site:
            serial = self._own("calls.serial", site.function.number, row)
            if calls and serial >= calls[-1].serial:
                break
            calls.append(Call(site.function, serial))
            site = self._programs.sites.get(
                self._own("calls.caller_site", site.function.number, row)
            )
        return calls

    def argument(self, parameter: Variable) -> int:
        """What the kernel's pointer parameter was at the kernel's start."""
        return self.get("arguments", parameter.number)

    def slot_of(self, variable: Variable) -> int:
        """Where shown_address() lies."""
        return self.address_of("addresses", variable.number)

    def shown_address(self, variable: Variable) -> int:
        """Where the skeleton finds it, or 0."""
        return self.get("addresses", variable.number)

    def address(self, variable: Variable, row: int) -> int:
        """Zero unless the work-item in ROW has come to the variable's declaration."""
        address, serial, owner = (
            self._own(f"variables.{it}", variable.number, row)
            for it in ("address", "serial", "number")
        )
        # The entry may be left from an earlier work-item, or belong to another variable.
        is_own = serial == self.get("rows.serial", row) and owner == variable.number
        return address if is_own else 0
