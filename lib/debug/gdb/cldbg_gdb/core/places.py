"""Whose memory a watched place is, and how long it lasts.

A place in private memory belongs to one call in one work-item, and a later one may be given the
same place. So it is with __local memory and a group, and with a buffer that is released.
"""

from __future__ import annotations

from typing import NamedTuple

from .arguments import Buffer, launch_arguments
from .process import Process
from .programs import Variable
from .state import WORD, Call, State
from .work_items import WorkItem


class Place(NamedTuple):
    address: int
    size: int

    def holds(self, address: int) -> bool:
        return self.address <= address < self.address + self.size

    def word_count(self) -> int:
        """Of the aligned pieces in which the processor watches it."""
        address, end, count = self.address, self.address + self.size, 0
        while address < end:
            address += next(
                it for it in (WORD, 4, 2, 1) if address % it == 0 and address + it <= end
            )
            count += 1
        return count


class Owner(NamedTuple):
    work_item: WorkItem
    call: Call

    def lives(self, state: State) -> bool:
        return self.call in state.stack(self.work_item.row)

    def runs(self, state: State) -> bool:
        return self.call in state.stack()

    def holds(self, variable: Variable, state: State) -> bool:
        """Whether VARIABLE's place has the owner's value. Work-items may use one place in turn."""
        own, current = (
            state.address(variable, it) for it in (self.work_item.row, state.get("row"))
        )
        return self.runs(state) or (self.lives(state) and own != 0 and current not in (0, own))


def private_variable_at(place: Place, state: State) -> tuple[Owner, Variable] | None:
    for call in state.stack():
        for it in filter(lambda it: it.is_private, call.function.variables):
            if Place(state.shown_address(it), it.size).holds(place.address):
                return Owner(state.work_item(), call), it
    return None


def owner_of(place: Place, state: State) -> Owner | None:
    """None unless it is in a private variable."""
    found = private_variable_at(place, state)
    return found[0] if found else None


class Lifetime(NamedTuple):
    """Of a place that work-items share. What is None does not end it."""

    launch: int | None = None
    group: int | None = None  # Its first serial number.
    buffer: int | None = None  # The host's handle.

    def ending(self, state: State, released: int | None) -> str:
        """Empty while it lasts. RELEASED is a buffer's handle."""
        if released and released == self.buffer:
            return "the host has released its buffer"
        if self.launch not in (None, state.get("launch")):
            return "its launch has ended"
        if self.group not in (None, state.get("first_serial_of_group")):
            return "its work-group has ended"
        return ""


def lifetime_of(place: Place, process: Process, state: State) -> Lifetime | None:
    """None unless it is in a buffer or in __local memory."""
    of_group = Lifetime(state.get("launch"), state.get("first_serial_of_group"))
    for buffer in launch_arguments(process):
        if isinstance(buffer, Buffer) and Place(buffer.address, buffer.size or 0).holds(
            place.address
        ):
            return Lifetime(buffer=buffer.handle) if buffer.handle else of_group
    for it in (it for call in state.stack() for it in call.function.variables if it.is_local):
        if Place(state.shown_address(it), it.size).holds(place.address):
            return of_group
    return None
