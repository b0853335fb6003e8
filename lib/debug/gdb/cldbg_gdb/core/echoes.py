"""Hears of the kernel's accesses to watched places.

The processor reports an access in the thread that really runs the kernel, where the user's
watchpoint sees no change. An Echo has the next marker wait. The shadow then goes to the statement
that wrote and touches what gdb watches, and there the user's watchpoint sees the new value.

The processor watches only a few words. The markers poll larger places, and write a new digest of
them into a word that it does watch.
"""

from __future__ import annotations

from typing import Callable

import gdb

from .places import Place, owner_of
from .scope import Refusal
from .state import WORD, State

DEBUG_REGISTERS = 4


def object_at(address: int, kind: gdb.Type) -> str:
    """No cast: it would name a kernel's type, which GDB 13 still uses when the kernel is gone."""
    name = f"_cldbg_{kind.sizeof}_at_{address:x}"
    gdb.set_convenience_variable(name, gdb.Value(address).cast(kind.pointer()))
    return f"*${name}"


def expression_for(place: Place) -> str:
    return f"{object_at(place.address, gdb.Value('a').type.target())}@{place.size}"


class Echo(gdb.Breakpoint):
    """It hears of one PLACE of a watchpoint of the user's. The shadow then touches TOUCHED."""

    original: gdb.Breakpoint

    def __init__(
        self,
        hear: Callable[[Echo], None],
        state: State,
        place: Place,
        touched: int,
        kind: int = gdb.WP_WRITE,
        is_polled: bool = False,
    ) -> None:
        heard = Place(state.address_of("polled_digest"), WORD) if is_polled else place
        super().__init__(expression_for(heard), gdb.BP_WATCHPOINT, kind, internal=True)
        self.kind, self.place, self.touched, self.is_polled = kind, place, touched, is_polled
        self.heard = heard
        self.owner = owner_of(place, state)
        self._hear = hear

    def stop(self) -> bool:
        self._hear(self)
        return False


def free_registers(echoes: list[Echo]) -> int:
    taken = {(it.heard, it.kind) for it in echoes if it.enabled}
    stand_ins = {it.touched for it in echoes if it.enabled and it.touched != it.heard.address}
    return DEBUG_REGISTERS - len(stand_ins) - sum(place.word_count() for place, _ in taken)


def has_room_to_poll(echoes: list[Echo]) -> bool:
    """All that are polled share the registers of the digest and of the stand-in for writes."""
    writes = [it for it in echoes if it.enabled and it.kind == gdb.WP_WRITE]
    has_stand_in = any(it.touched != it.heard.address for it in writes)
    return free_registers(echoes) + has_stand_in + any(it.is_polled for it in writes) >= 2


def is_readable(place: Place) -> bool:
    try:
        gdb.selected_inferior().read_memory(*place)
    except gdb.error:
        return False
    return True


def poll(echoes: list[Echo], state: State) -> None:
    """Tells the markers the places of those that are polled."""
    places = {it.place for it in echoes if it.is_polled and it.enabled and is_readable(it.place)}
    if len(places) > state.length_of("polled.address"):
        raise Refusal(f"The watchpoints depend on {len(places)} places, which is too many.")
    if places:
        state.set("polled.address", *(number for it in sorted(places) for number in it))
    state.set("polled_count", len(places))
