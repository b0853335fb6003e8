"""Watchpoints on a kernel's memory.

The processor reports a write in the thread that really runs the kernel. Nothing stops there: the next
marker has the shadow show the statement that wrote. A place in private memory belongs to one call
in one work-item, and a later one may be given the same place.
"""

from __future__ import annotations

import contextlib
from typing import Iterator, NamedTuple

import gdb

from ..api import note, selected_frame, untyped
from .control import Control
from .evaluator import Access, Refusal, evaluate, holds, type_of
from .expressions import quoted
from .live_scope import LiveScope
from .process import SHADOW_NAME, Process
from .programs import Variable
from .state import Call, State
from .work_items import WorkItem

WORD_TYPES = {8: "long", 4: "int", 2: "short", 1: "char"}
MOST_BYTES = 4096
WRITE_TYPES = (gdb.BP_WATCHPOINT, gdb.BP_HARDWARE_WATCHPOINT)


class Place(NamedTuple):
    address: int
    size: int

    def holds(self, address: int) -> bool:
        return self.address <= address < self.address + self.size

    def words(self) -> Iterator[str]:
        """In aligned pieces, as the processor watches them."""
        address, end = self.address, self.address + self.size
        while address < end:
            size = next(it for it in WORD_TYPES if address % it == 0 and address + it <= end)
            yield "0L + " + object_at(address, gdb.lookup_type(WORD_TYPES[size]))
            address += size


def object_at(address: int, kind: gdb.Type) -> str:
    """No cast: it would name a kernel's type, which GDB 13 still uses when the kernel is gone."""
    name = f"_cldbg_{kind.sizeof}_at_{address:x}"
    gdb.set_convenience_variable(name, gdb.Value(address).cast(kind.pointer()))
    return f"*${name}"


def expression_for(places: set[Place]) -> str:
    """gdb sees by itself that one place is too large for the processor, and then single-steps."""
    if len(places) == 1:
        address, size = min(places)
        return f"{object_at(address, gdb.Value('a').type.target())}@{size}"
    return "{" + ", ".join(word for place in sorted(places) for word in place.words()) + "}"


class Owner(NamedTuple):
    work_item: WorkItem
    call: Call

    def lives(self, state: State) -> bool:
        return self.call in state.stack(self.work_item.row)

    def runs(self, state: State) -> bool:
        return self.call in state.stack()


def owner_of(place: Place, state: State) -> Owner | None:
    """None unless it is in a private variable."""
    for call in state.stack():
        for it in filter(lambda it: it.is_private, call.function.variables):
            if Place(state.shown_address(it), it.size).holds(place.address):
                return Owner(state.work_item(), call)
    return None


class Change(NamedTuple):
    watch: Watch
    old: gdb.Value | None  # None for a read.
    new: gdb.Value


class WatchScope(LiveScope):
    """Once the frame is gone, it still knows the names that were looked up in it. It also notes the
    memory on which a value depends."""

    can_call = False

    def __init__(self, process: Process, state: State, frame: gdb.Frame) -> None:
        super().__init__(process, frame)
        self.places: set[Place] = set()
        self.private: set[Place] = set()
        self.owner = Owner(
            state.work_item(), next(it for it in state.stack() if it.function is self.function)
        )
        self._state = state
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
        if not self.owner.runs(self._state):
            return self._copies[name]
        # A runtime may move variables at a barrier.
        address = self._state.address(variable, self.owner.work_item.row)
        pointer = gdb.Value(address).cast(pointer.type)
        self._copies[name] = pointer.dereference()
        with contextlib.suppress(gdb.error):  # An array may be too large for gdb.
            self._copies[name].fetch_lazy()
        return pointer.dereference()

    def work_item(self) -> WorkItem:
        return self.owner.work_item

    def check_access(self, pointer: int | None, address: int, size: int, access: Access) -> None:
        if self.owner.runs(self._state):
            super().check_access(pointer, address, size, access)
            self.places.add(Place(address, size))
        elif any(it.holds(address) for it in self.private):
            raise Refusal("Another work-item may be using that private memory.")


class Watch(gdb.Breakpoint):
    """An expression that names a place is watched there. Any other is evaluated anew."""

    def __init__(self, watches: Watches, kind: int, text: str, test: str, frame: gdb.Frame) -> None:
        self._watches = watches
        self._state = state = watches.state()
        self._scope = scope = WatchScope(watches.process, state, frame)
        self.text = text
        self._test = test  # Its condition, which gdb cannot evaluate in the kernel's thread.
        value = evaluate(text, scope)
        self._pointer = value.address if value.is_lazy else None
        places = set(scope.places)
        self.owner: Owner | None = scope.owner
        if self._pointer is not None:
            places = {Place(int(self._pointer), value.type.sizeof)}
            self.owner = owner_of(min(places), state)
        if not 0 < sum(it.size for it in places) <= MOST_BYTES:
            raise Refusal(f"A watched expression must depend on 1 to {MOST_BYTES} bytes of memory.")
        value.fetch_lazy()
        self._value = value
        if test:
            type_of(test, scope)  # Its names are looked up now.
        scope.private = {it for it in places if owner_of(it, state)}
        super().__init__(f"({quoted(text)}, {expression_for(places)})", gdb.BP_WATCHPOINT, kind)
        self.silent = True

    def stop(self) -> bool:
        owner, state = self.owner, self._state
        if owner and not owner.lives(state):
            self._watches.retire(self)
            return False
        if owner and self._pointer is not None and not owner.runs(state):
            return False  # Work-items use that place in turn.
        try:
            new = (
                evaluate(self.text, self._scope)
                if self._pointer is None
                else self._pointer.dereference()
            )
            new.fetch_lazy()
        except (gdb.error, gdb.GdbError):
            return False
        old, self._value = self._value, new
        is_same = exact_text(old) == exact_text(new)
        if (is_same and self.type in WRITE_TYPES) or not self._passes_test():
            return False
        return self._watches.report(Change(self, None if is_same else old, new))

    def _passes_test(self) -> bool:
        try:
            return not self._test or holds(self._test, self._scope)
        except (gdb.error, gdb.GdbError) as failure:
            note(f"Error in the condition of watchpoint {self.number}: {failure}")
            return True


def exact_text(value: gdb.Value) -> str:
    return str(untyped.Value.format_string(value, raw=True, max_elements=0))


class Echo(gdb.Breakpoint):
    """gdb's own watchpoint on a frame's variables, as an editor makes it, heeds only that frame's
    thread. So the shadow touches the place after the kernel has written it."""

    def __init__(self, state: State, place: Place, original: gdb.Breakpoint) -> None:
        super().__init__(expression_for({place}), gdb.BP_WATCHPOINT, gdb.WP_WRITE, internal=True)
        self.original = original
        self._state = state
        self._place = place
        self._owner = owner_of(place, state)

    def stop(self) -> bool:
        is_meant = not self._owner or self._owner.runs(self._state)
        is_wanted = self.original.is_valid() and self.original.enabled
        if is_meant and is_wanted and gdb.selected_thread().name != SHADOW_NAME:
            self._state.set("touched", self._place.address)
            self._state.set("asks_marker_to_show", True)
        return False


class Watches:
    def __init__(self, control: Control) -> None:
        self.process: Process = control.process
        self._control = control
        self._changes: list[Change] = []  # Since the program was resumed.
        self._retired: list[Watch] = []
        self._unechoed: list[tuple[Place, gdb.Breakpoint]] = []
        gdb.events.breakpoint_created.connect(self._adopt)
        gdb.events.cont.connect(self._add_echoes)

    def state(self) -> State:
        assert self.process.state
        return self.process.state

    def _adopt(self, made: gdb.Breakpoint) -> None:
        frame = selected_frame()
        is_foreign = made.visible and not isinstance(made, Watch) and made.expression
        if not is_foreign or not frame or not self.process.function_of(frame):
            return
        scope = WatchScope(self.process, self.state(), frame)
        try:
            if made.type not in WRITE_TYPES:
                raise Refusal('Use "rwatch" or "awatch" in the console.')
            evaluate(made.expression or "", scope)
            self._unechoed += [(place, made) for place in scope.places]
        except (gdb.error, gdb.GdbError) as failure:
            made.enabled = False
            note(f"watchpoint {made.number} cannot follow the kernel, and is disabled: {failure}")

    def _add_echoes(self, _: object) -> None:
        """GDB 18 allows no new watchpoint while it announces another."""
        while self._unechoed:
            Echo(self.state(), *self._unechoed.pop())

    def report(self, change: Change) -> bool:
        """Returns whether to stop at once, as the host has made the change."""
        watch = change.watch
        if watch.ignore_count > 0:
            watch.ignore_count -= 1
            return False
        self._changes.append(change)
        if not self.process.is_kernel_running():
            return True
        self._control.awaits_show = True
        self._control.commands_at_landing += watch.commands or ""
        self.state().set("asks_marker_to_show", True)
        return False

    def retire(self, watch: Watch) -> None:
        """gdb would crash if it were deleted within its stop()."""
        assert watch.owner
        watch.enabled = False
        self._retired.append(watch)
        note(
            f"watchpoint {watch.number} is deleted, as work-item {watch.owner.work_item} has left "
            f"{watch.owner.call.function.name}."
        )

    def take_changes(self) -> list[Change]:
        """At a stop."""
        changes, self._changes = self._changes, []
        for it in gdb.breakpoints():
            if (
                isinstance(it, Watch)
                and it.enabled
                and it.owner
                and not it.owner.lives(self.state())
            ):
                self.retire(it)
            if it in self._retired or (isinstance(it, Echo) and not it.original.is_valid()):
                it.delete()
        self._retired = []
        return changes

    def delete_all(self) -> None:
        """Their addresses mean nothing in the next run."""
        self._unechoed = []
        for breakpoint in gdb.breakpoints():
            if isinstance(breakpoint, (Watch, Echo)):
                breakpoint.delete()
