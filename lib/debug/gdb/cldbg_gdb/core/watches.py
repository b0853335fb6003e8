"""Watchpoints on a kernel's memory. They are gdb's own, with its counts, conditions and reports.

The processor reports a write in the thread that really runs the kernel, where the user's watchpoint
sees no change. An Echo has the next marker wait. The shadow then goes to the statement that wrote
and touches the place, and there the user's watchpoint sees the new value.

A place in private memory belongs to one call in one work-item, and a later one may be given the
same place.
"""

from __future__ import annotations

import contextlib
import re
from typing import Any, Iterator, NamedTuple

import gdb

from ..additions import Function
from ..api import note, output_of, selected_frame, untyped
from .breakpoints import Hook
from .evaluator import Access, Refusal, evaluate, type_of
from .expressions import quoted, split_options
from .live_scope import LiveScope
from .locations import split_condition
from .process import SHADOW_NAME, Process
from .programs import Variable
from .scope import Scope
from .state import Call, State
from .types import scalar_name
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


def expression_for(place: Place) -> str:
    return f"{object_at(place.address, gdb.Value('a').type.target())}@{place.size}"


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
        if not self.owner.holds(variable, self._state):
            return self._copies[name]
        # A runtime may move variables at a barrier.
        address = self._state.address(variable, self.owner.work_item.row)
        pointer = gdb.Value(address).cast(pointer.type)
        self._copies[name] = pointer.dereference()
        with contextlib.suppress(gdb.error):  # An array may be too large for gdb.
            self._copies[name].fetch_lazy()
        return pointer.dereference() if self.owner.runs(self._state) else self._copies[name]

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
        if self.owner.runs(self._state):
            super().check_access(pointer, address, size, access)
        elif any(it.holds(address) for it in self.private):
            raise Refusal("Another work-item may be using that private memory.")
        self.places.append(Place(address, size))


def address_in(frame: gdb.Frame) -> int:
    """In a caller, that of its call."""
    return int(frame.pc()) - (frame != gdb.newest_frame())


def has_bare_condition(watchpoint: gdb.Breakpoint) -> bool:
    """As "condition" leaves it."""
    return bool(watchpoint.condition and not watchpoint.condition.startswith("$holds("))


class Watched:
    """An expression that names a place is watched there. Any other is evaluated anew."""

    def __init__(self, kind: int, text: str, scope: WatchScope, state: State) -> None:
        self.kind = kind
        self.address = address_in(scope.frame)  # Its condition has the names of that place.
        self._text, self._scope, self._state = text, scope, state
        self.value = evaluate(text, scope)
        self.before_touch: gdb.Value | None = None
        self._pointer = self.value.address if self.value.is_lazy else None
        self.places = set(scope.places)
        self.owner: Owner | None = scope.owner
        self._variable: Variable | None = None  # The private one in which the place lies.
        if self._pointer is not None:
            self.places = {Place(int(self._pointer), self.value.type.sizeof)}
            self.owner, self._variable = private_variable_at(min(self.places), state) or (
                None,
                None,
            )
        if not 0 < sum(it.size for it in self.places) <= MOST_BYTES:
            raise Refusal(f"A watched expression must depend on 1 to {MOST_BYTES} bytes of memory.")
        self.value.fetch_lazy()
        # gdb itself watches only this, and the shadow touches it for a change of any place.
        self.anchor = scope.places[0] if self._pointer is None else min(self.places)
        # In "shared && own", another work-item's write makes "own" count, while its owner waits.
        type_of(text, scope)
        self._named = scope.named_scalars() if self._pointer is None else set()
        self.places |= self._named
        scope.private = {it for it in self.places if owner_of(it, state)}

    def reads(self) -> list[str]:
        """Expressions that make gdb watch the anchor. It finds a value's own place by itself."""
        return list(self.anchor.words()) if self._pointer is None else []

    def read(self) -> gdb.Value:
        """For gdb, which would also watch all that this evaluates. Without the processor's help,
        gdb asks in each thread, and stops the first in which it sees a change."""
        if self.before_touch is not None and gdb.selected_thread().name != SHADOW_NAME:
            return self.before_touch
        self.before_touch = None
        return self.value

    def refresh(self) -> None:
        owner, variable, state = self.owner, self._variable, self._state
        if owner and not (owner.holds(variable, state) if variable else owner.lives(state)):
            return
        with contextlib.suppress(gdb.error, gdb.GdbError):
            if self._pointer is None:
                # While the owner waits, its private places are not read.
                self._scope.places = [] if self._scope.owner.runs(state) else list(self.places)
                value = evaluate(self._text, self._scope)
                self.places = self._named.union(self._scope.places)
            else:
                value = self._pointer.dereference()
            value.fetch_lazy()
            self.value = value


class Echo(gdb.Breakpoint):
    """It hears of the kernel's access to one PLACE of a watchpoint of the user's."""

    original: gdb.Breakpoint

    def __init__(
        self, watches: Watches, place: Place, kind: int = gdb.WP_WRITE, anchor: Place | None = None
    ) -> None:
        super().__init__(expression_for(place), gdb.BP_WATCHPOINT, kind, internal=True)
        self.kind = kind
        self.place = place
        self.touched = (anchor or place).address
        self.owner = owner_of(place, watches.state())
        self._watches = watches

    def stop(self) -> bool:
        self._watches.hear(self)
        return False


class Watches:
    def __init__(self, process: Process) -> None:
        self._process = process
        self._values: list[Watched] = []  # By the argument of $_cl_watched.
        self._typed: dict[gdb.Breakpoint, Watched] = {}
        self._echoes: list[Echo] = []
        self._unechoed: list[tuple[Place, gdb.Breakpoint]] = []
        self._heard: list[Echo] = []  # The shadow has yet to touch their places.
        self._touches: dict[int, Hook] = {}  # By their addresses.
        self._ended: list[gdb.Breakpoint] = []
        self._retired: list[Echo] = []  # They are deleted at the next stop.
        self._is_stopped = True
        Function("_cl_watched", lambda at: self._values[int(at)].read(), "For a watchpoint.")
        gdb.events.breakpoint_created.connect(self._adopt)
        gdb.events.breakpoint_modified.connect(self._on_change)
        gdb.events.breakpoint_deleted.connect(self._on_deletion)
        gdb.events.memory_changed.connect(self._on_assignment)

    def state(self) -> State:
        assert self._process.state
        return self._process.state

    def add(self, kind: int, argument: str, scope: Scope) -> None:
        """The command, in a kernel's frame. A macro lets gdb list the user's own text."""
        if not self._process.function_of(scope.frame):
            untyped.Breakpoint(argument, gdb.BP_WATCHPOINT, kind)  # The kernel has no markers.
            return
        text, condition = split_condition(split_options(argument)[1])
        text = re.sub(r"^watch_\d+\((.*)\)$", r"\1", text)  # As "save breakpoints" writes it.
        if condition:
            type_of(condition, scope)
        watched = Watched(
            kind, text, WatchScope(self._process, self.state(), scope.frame), self.state()
        )
        reads = [*watched.reads(), f"$_cl_watched({len(self._values)})"]
        self._values.append(watched)
        macro = f"watch_{len(self._values)}"
        output_of(f"macro define {macro}(...) ({', '.join(reads)})")
        # gdb checks watchpoints in the order in which they were made.
        echoes = [Echo(self, place, kind, watched.anchor) for place in watched.places]
        try:
            made = untyped.Breakpoint(f"{macro}({text})", gdb.BP_WATCHPOINT, kind)
        except gdb.error:
            for it in echoes:
                it.delete()
            raise
        self._link(echoes, made)
        self._typed[made] = watched
        if condition:
            self._give_condition(made, condition)
        if kind != gdb.WP_WRITE:  # It would stop at the kernel's own access, whatever the value.
            made.thread = gdb.selected_thread().global_num

    def _link(self, echoes: list[Echo], original: gdb.Breakpoint) -> None:
        for it in echoes:
            it.original = original
        self._echoes += echoes

    def _give_condition(self, watchpoint: gdb.Breakpoint, condition: str) -> None:
        watchpoint.condition = f"$holds({quoted(condition)}, {self._typed[watchpoint].address:#x})"

    def _adopt(self, made: gdb.Breakpoint) -> None:
        """One that an editor makes on a frame's variables heeds only that frame's thread."""
        frame, text = selected_frame(), made.expression or ""
        is_foreign = made.visible and text and not re.match(r"watch_\d+\(", text)
        if not is_foreign or not frame or not self._process.function_of(frame):
            return
        scope = WatchScope(self._process, self.state(), frame)
        try:
            if made.type not in WRITE_TYPES:
                raise Refusal('Use "rwatch" or "awatch" in the console.')
            evaluate(text, scope)
            self._unechoed += [(place, made) for place in scope.places]
        except (gdb.error, gdb.GdbError) as failure:
            made.enabled = False
            note(f"watchpoint {made.number} cannot follow the kernel, and is disabled: {failure}")

    def _enable_echoes(self, original: gdb.Breakpoint, is_enabled: bool) -> None:
        for it in self._echoes:
            if it.original is original and it.enabled != is_enabled:
                it.enabled = is_enabled

    def _on_change(self, changed: gdb.Breakpoint) -> None:
        self._enable_echoes(changed, changed.enabled)
        if (
            changed in self._typed
            and has_bare_condition(changed)
            and (frame := selected_frame())
            and self._process.function_of(frame)
        ):
            self._typed[changed].address = address_in(frame)

    def _on_deletion(self, deleted: gdb.Breakpoint) -> None:
        self._enable_echoes(deleted, False)
        self._typed.pop(deleted, None)

    def _on_assignment(self, event: Any) -> None:
        """Only for these does gdb take a new old value, and not for what a called function writes."""
        changed = Place(int(event.address), event.length)
        for it in self._typed.values() if self._is_stopped else ():
            if any(changed.holds(own.address) or own.holds(changed.address) for own in it.places):
                it.refresh()

    def before_resuming(self) -> None:
        self._is_stopped = False
        for place, made in self._unechoed:  # GDB 18 allows none while it announces another.
            if made.is_valid():
                self._link([Echo(self, place)], made)
        self._unechoed = []
        self._follow_places()
        for it in self._typed:
            if has_bare_condition(it):
                self._give_condition(it, it.condition or "")

    def _follow_places(self) -> None:
        """An expression may come to read other memory, as "a[k] > 0" does when k changes."""
        for made, watched in self._typed.items():
            echoes = {it.place: it for it in self._echoes if it.original is made}
            for place in echoes.keys() - watched.places:
                echoes[place].enabled = False
                self._echoes.remove(echoes[place])
                self._retired.append(echoes[place])
            for place in watched.places - echoes.keys() if made.enabled else ():
                self._link([Echo(self, place, watched.kind, watched.anchor)], made)

    def _refresh(self, echo: Echo) -> None:
        if watched := self._typed.get(echo.original):
            watched.refresh()

    def hear(self, echo: Echo) -> None:
        is_touch = echo.kind != gdb.WP_WRITE and self._process.work_item()
        if is_touch or self._ends(echo.original) or echo in self._heard:
            return
        if not self._process.is_kernel_running():
            self._refresh(echo)  # The host has written there, and gdb stops at once.
        elif not echo.owner or echo.owner.runs(self.state()):
            if echo.kind == gdb.WP_READ:
                self._refresh(echo)  # gdb takes the touch for a read only if it changes nothing.
            self._heard.append(echo)
            self.state().set("asks_marker_to_show", True)

    def on_landing(self, reason: str, address: int) -> None:
        """The shadow touches one place each time that it shows the statement."""
        if reason == "show" and self._heard:
            self.state().set("touched", self._heard[0].touched)
        if reason == "touch" and address not in self._touches:
            self._touches[address] = Hook(f"*{address:#x}", self._before_touch)

    def _before_touch(self) -> bool:
        touched = [it for it in self._heard if it.touched == self._heard[0].touched]
        for it in touched:
            self._heard.remove(it)
        for watched in {self._typed.get(it.original) for it in touched if it.kind != gdb.WP_READ}:
            if watched:
                watched.before_touch = watched.value
                watched.refresh()
        self._follow_places()
        self.state().set("asks_shadow_to_show", bool(self._heard))
        return False

    def _ends(self, watchpoint: gdb.Breakpoint) -> bool:
        """gdb would crash if one were deleted within a stop()."""
        owner = self._typed[watchpoint].owner if watchpoint in self._typed else None
        if owner and not owner.lives(self.state()) and watchpoint not in self._ended:
            watchpoint.enabled = False
            self._ended.append(watchpoint)
            note(
                f"watchpoint {watchpoint.number} is deleted, as work-item {owner.work_item} has "
                f"left {owner.call.function.name}."
            )
        return watchpoint in self._ended

    def on_stop(self) -> None:
        self._is_stopped = True
        for watchpoint, watched in list(self._typed.items()):
            if self._ends(watchpoint):
                watchpoint.delete()
            elif not watchpoint.enabled:
                watched.refresh()  # "enable" takes this for the old value.
        self._ended = []
        for echo in [it for it in self._echoes if not it.original.is_valid()]:
            self._echoes.remove(echo)
            echo.delete()
        while self._retired:
            self._retired.pop().delete()

    def delete_all(self) -> None:
        """Their addresses mean nothing in the next run."""
        made = [*self._echoes, *self._retired, *self._typed, *self._touches.values()]
        self._retired = []
        self._echoes, self._unechoed, self._heard, self._ended, self._touches = [], [], [], [], {}
        for it in made:
            it.delete()
