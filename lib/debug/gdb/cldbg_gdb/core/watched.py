"""A watched expression: its value, and the places on which that depends."""

from __future__ import annotations

import contextlib

import gdb

from ..api import note
from .evaluator import Access, Refusal, evaluate, type_of
from .live_scope import LiveScope
from .places import Lifetime, Owner, Place, lifetime_of, owner_of, private_variable_at
from .process import SHADOW_NAME, Process
from .programs import Variable
from .state import State
from .types import detached, scalar_name
from .work_items import WorkItem

MOST_BYTES = 4096


class WatchScope(LiveScope):
    """Once the frame is gone, it still knows the names that were looked up in it. It also notes the
    memory on which a value depends."""

    can_call = False

    def __init__(self, process: Process, state: State, frame: gdb.Frame) -> None:
        super().__init__(process, frame)
        self.places: list[Place] = []  # In the order in which they are read.
        self.private: set[Place] = set()
        self.owner = Owner(
            state.work_item(), next(it for it in state.stack() if it.function is self.function)
        )
        self.state = state
        self._known: dict[str, tuple[Variable | None, gdb.Value | None]] = {}
        self._copies: dict[str, gdb.Value] = {}  # For when the owner waits at a barrier.

    def variable(self, name: str) -> gdb.Value | None:
        if name not in self._known:
            found = super().variable(name)
            self._known[name] = (
                (None, None) if found is None else (self.variable_at(name, found), found.address)
            )
        variable, pointer = self._known[name]
        if pointer is None:
            return None
        if not variable or not variable.is_private:
            return pointer.dereference()
        if not self.owner.holds(variable, self.state):
            return self._copies[name]
        # A runtime may move variables at a barrier.
        address = self.state.address(variable, self.owner.work_item.row)
        pointer = gdb.Value(address).cast(pointer.type)
        self._copies[name] = pointer.dereference()
        with contextlib.suppress(gdb.error):  # An array may be too large for gdb.
            self._copies[name].fetch_lazy()
        return pointer.dereference() if self.owner.runs(self.state) else self._copies[name]

    def named_scalars(self) -> set[Place]:
        """The private ones that have been looked up."""
        return {
            Place(int(pointer), it.size)
            for it, pointer in self._known.values()
            if it and pointer is not None and it.is_private and scalar_name(pointer.type.target())
        }

    def work_item(self) -> WorkItem:
        return self.owner.work_item

    def check_access(self, pointer: int | None, address: int, size: int, access: Access) -> None:
        if access is Access.WRITE:
            raise Refusal("A watched expression cannot assign.")
        if self.owner.runs(self.state):
            super().check_access(pointer, address, size, access)
        elif any(it.holds(address) for it in self.private):
            raise Refusal("Another work-item may be using that private memory.")
        self.places.append(Place(address, size))


def address_in(frame: gdb.Frame) -> int:
    """In a caller, that of its call."""
    return int(frame.pc()) - (frame != gdb.newest_frame())


class Watched:
    """An expression that names a place is watched there. Any other is evaluated anew."""

    def __init__(self, kind: int, text: str, scope: WatchScope, registers: int) -> None:
        """REGISTERS are those of the processor's that no other watchpoint has."""
        state = scope.state
        self.kind = kind
        self.address = address_in(scope.frame)  # Its condition has the names of that place.
        self.bare_condition = ""  # As "condition" has left it.
        self._text, self._scope, self._state = text, scope, state
        self._failure = ""
        self.value = evaluate(text, scope)
        self.before_touch: gdb.Value | None = None
        self._pointer = self.value.address if self.value.is_lazy else None
        if self._pointer is None:
            self.places = set(scope.places)
        else:
            self.places = {Place(int(self._pointer), self.value.type.sizeof)}
        if not 0 < sum(it.size for it in self.places) <= MOST_BYTES:
            raise Refusal(f"A watched expression must depend on 1 to {MOST_BYTES} bytes of memory.")
        # In "shared && own", another work-item's write makes "own" count, while its owner waits.
        type_of(text, scope)
        self._named = scope.named_scalars() if self._pointer is None else set()
        self.places |= self._named
        scope.private = {it for it in self.places if owner_of(it, state)}

        # gdb watches a small place itself. For all else it gets a stand-in, which takes a register.
        self.is_polled = self.registers() > registers
        self.needs_stand_in = self.is_polled or self._pointer is None
        if self.is_polled and kind != gdb.WP_WRITE:
            raise Refusal("The processor cannot watch so much memory for reads.")
        self._take(self.value)

        self.owner: Owner | None = scope.owner
        self._variable: Variable | None = None  # The private one in which the place lies.
        self.lifetime = Lifetime()
        if self._pointer is not None:
            self._find_holder(min(self.places))

    def registers(self) -> int:
        """That it needs unless it is polled."""
        return sum(it.word_count() for it in self.places) + (self._pointer is None)

    def _find_holder(self, place: Place) -> None:
        self.owner, self._variable = private_variable_at(place, self._state) or (None, None)
        if not self.owner:
            # Nothing tells when other memory is freed, and a marker would crash on it.
            unknown = Lifetime(self._state.get("launch") if self.is_polled else None)
            self.lifetime = lifetime_of(place, self._scope.process, self._state) or unknown

    def ending(self, released: int | None = None) -> str:
        """Why there is nothing left to watch, or nothing."""
        owner = self.owner
        if owner and not owner.lives(self._state):
            return f"work-item {owner.work_item} has left {owner.call.function.name}"
        return self.lifetime.ending(self._state, released)

    def read(self) -> gdb.Value:
        """For gdb, which would also watch all that this evaluates. Without the processor's help,
        gdb asks in each thread, and stops the first in which it sees a change."""
        if self.before_touch is not None and gdb.selected_thread().name != SHADOW_NAME:
            return self.before_touch
        self.before_touch = None
        return self.value

    def _take(self, value: gdb.Value) -> None:
        value.fetch_lazy()
        self.value = detached(value) if self.needs_stand_in else value

    def refresh(self) -> None:
        """An expression that has no value at present keeps its last one."""
        owner, variable, state = self.owner, self._variable, self._state
        if owner and not (owner.holds(variable, state) if variable else owner.lives(state)):
            return
        try:
            self._take(self._evaluate() if self._pointer is None else self._pointer.dereference())
            self._failure = ""
        except (gdb.error, gdb.GdbError) as failure:
            if str(failure) != self._failure:
                note(f'the watched "{self._text}" has no value for now. {failure}')
            self._failure = str(failure)

    def _evaluate(self) -> gdb.Value:
        scope = self._scope
        # While the owner waits, its private places are not read.
        scope.places = [] if scope.owner.runs(self._state) else list(self.places)
        try:
            return evaluate(self._text, scope)
        finally:
            self.places = self._named.union(scope.places)
