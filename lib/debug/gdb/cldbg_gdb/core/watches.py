"""Watchpoints on a kernel's expressions.

gdb is given only the addresses, as it would take a variable's name for a whole group's copies. A
place in private memory belongs to one work-item, and a later one may be given the same place.
"""

from __future__ import annotations

import contextlib
from typing import Callable, Dict, Iterator, NamedTuple, Optional

import gdb

from ..api import untyped
from .definitions import Visible
from .evaluator import Access, Refusal, Scope, evaluate, holds
from .live_scope import LiveScope
from .programs import Function, Variable
from .variables import Variables
from .work_items import WorkItem

WORD_TYPES = {8: "long", 4: "int", 2: "short", 1: "char"}
MOST_BYTES = 4096
WRITE_TYPES = (gdb.BP_WATCHPOINT, gdb.BP_HARDWARE_WATCHPOINT)

Meanings = Dict[str, Optional[Variable]]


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


def caller_of(frame: gdb.Frame, function: Function) -> int | None:
    """It tells two calls apart. None where a runtime may have copied or moved the call."""
    caller = frame.older()
    is_plain = frame.type() == gdb.NORMAL_FRAME and not function.has_barriers
    return int(caller.pc()) if caller and is_plain and not function.is_kernel else None


class Owner(NamedTuple):
    """A call of a function in a work-item."""

    work_item: WorkItem
    function: Function
    caller: int | None

    @staticmethod
    def of(function: Function | None, variables: Variables) -> Owner | None:
        work_item = variables.work_item()
        frame = variables.frame_of(function) if function else None
        if not work_item or not function or not frame:
            return None
        return Owner(work_item, function, caller_of(frame, function))


class Change(NamedTuple):
    watch: Watch
    old: gdb.Value | None  # None for a read.
    new: gdb.Value


class NotingScope(LiveScope):
    """It notes the variables and the memory on which an expression's value depends."""

    def __init__(self, variables: Variables, frame: gdb.Frame, meanings: Meanings) -> None:
        super().__init__(variables, frame)
        self.places: set[Place] = set()
        self.copies: dict[str, gdb.Value] = {}
        self._meanings = meanings

    def variable(self, name: str) -> gdb.Value | None:
        """A name keeps its first meaning, even where an inner block declares another."""
        if name not in self._meanings:
            self._meanings[name] = self._variables.find(name, self.frame)
        meant = self._meanings[name]
        if not meant:
            return super().variable(name)
        pointer = self._variables.pointer(meant, self.frame)
        self.copies[name] = pointer.dereference()
        if meant.is_private:
            with contextlib.suppress(gdb.error):  # An array may be too large for gdb.
                self.copies[name].fetch_lazy()
        return pointer.dereference()

    def check_access(self, pointer: int | None, address: int, size: int, access: Access) -> None:
        super().check_access(pointer, address, size, access)
        self.places.add(Place(address, size))


class WaitingScope(Scope):
    """A work-item as it was last seen, while it waits at a barrier and another one runs."""

    def __init__(self, seen: NotingScope, owner: Owner, private: set[Place]) -> None:
        super().__init__(gdb.selected_frame())
        self._copies, self._definitions = seen.copies, seen.definitions()
        self._owner = owner
        self._private = private

    def variable(self, name: str) -> gdb.Value | None:
        copy = self._copies.get(name)
        return copy.address.dereference() if copy is not None and copy.is_lazy else copy

    def work_item(self) -> WorkItem:
        return self._owner.work_item

    def definitions(self) -> Visible:
        return self._definitions

    def check_access(self, pointer: int | None, address: int, size: int, access: Access) -> None:
        if any(it.holds(address) for it in self._private):
            raise Refusal("Another work-item may be using that private memory.")


def owner_of(place: Place, variables: Variables) -> Owner | None:
    """None unless it is in a private variable."""
    work_item, state = variables.work_item(), variables.state
    if not work_item or not state:
        return None
    for function in variables.stack():
        for variable in filter(lambda it: it.is_private, function.variables):
            found = state.variable(variable.number, work_item.row)
            if found and Place(*found).holds(place.address):
                return Owner.of(function, variables)
    return None


class Watch(gdb.Breakpoint):
    """An expression that names a place is watched there. Any other is evaluated anew."""

    def __init__(self, watches: Watches, kind: int, text: str, frame: gdb.Frame) -> None:
        self._watches = watches
        variables = watches.variables
        self._meanings: Meanings = {}
        self._seen: NotingScope  # At the last evaluation.
        self._function = variables.function_of(frame)
        self.text = text
        value = self._evaluate(frame)
        self._pointer = value.address if value.is_lazy else None
        if self._pointer is not None:
            places = {Place(int(self._pointer), value.type.sizeof)}
            self.owner = owner_of(min(places), variables)
        else:
            places = self._seen.places
            self.owner = Owner.of(self._function, variables)
        if not 0 < sum(it.size for it in places) <= MOST_BYTES:
            raise Refusal(f"A watched expression must depend on 1 to {MOST_BYTES} bytes of memory.")
        value.fetch_lazy()
        self._value = value
        self._private = {it for it in places if owner_of(it, variables)}
        self.test = ""  # Its condition, which gdb must not evaluate.
        label = text.replace("\\", "\\\\").replace('"', '\\"')
        super().__init__(f'("{label}", {expression_for(places)})', gdb.BP_WATCHPOINT, kind)
        self.silent = True

    def _evaluate(self, frame: gdb.Frame) -> gdb.Value:
        scope = NotingScope(self._watches.variables, frame, self._meanings)
        value = evaluate(self.text, scope)
        scope.definitions()  # While the frame is valid.
        self._seen = scope
        return value

    def stop(self) -> bool:
        variables, owner = self._watches.variables, self.owner
        frame = variables.frame_of(owner.function) if owner else variables.kernel_frame()
        try:
            if owner and Owner.of(owner.function, variables) != owner:
                if self._pointer is not None or not self._is_waiting(owner):
                    self._watches.retire(self)
                    return False
                waiting = WaitingScope(self._seen, owner, self._private)
                return self._has_changed(evaluate(self.text, waiting), variables.kernel_frame())
            if self._pointer is not None:
                return self._has_changed(self._pointer.dereference(), frame)
            assert frame
            return self._has_changed(self._evaluate(frame), frame)
        except (gdb.error, gdb.GdbError):
            return False  # One of its variables is out of scope.

    def _is_waiting(self, owner: Owner) -> bool:
        """Whether it waits at a barrier, while another work-item writes what it depends on."""
        running = self._watches.variables.work_item()
        is_neighbour = running and running.group_id == owner.work_item.group_id
        return bool(is_neighbour and running != owner.work_item and owner.function.has_barriers)

    def _has_changed(self, new: gdb.Value, frame: gdb.Frame | None) -> bool:
        new.fetch_lazy()
        old, self._value = self._value, new
        is_same = exact_text(old) == exact_text(new)
        if is_same and self._pointer is None and self.type in WRITE_TYPES:
            return False
        if self.test and not self._passes_test(frame):
            return False
        is_read = is_same and self.type not in WRITE_TYPES
        self._watches.changes.append(Change(self, None if is_read else old, new))
        return True

    def _passes_test(self, frame: gdb.Frame | None) -> bool:
        """The write may be in a helper, which the condition's function has called."""
        variables = self._watches.variables
        frame = (self._function and variables.frame_of(self._function)) or frame
        try:
            return bool(frame and holds(self.test, LiveScope(variables, frame)))
        except (gdb.error, gdb.GdbError) as failure:
            self._watches.note(f"Error in the condition of watchpoint {self.number}: {failure}")
            return True


def exact_text(value: gdb.Value) -> str:
    return str(untyped.Value.format_string(value, raw=True, max_elements=0))


class Watches:
    def __init__(self, variables: Variables, note: Callable[[str], None]) -> None:
        self.variables = variables
        self.changes: list[Change] = []  # Since the program was resumed.
        self.note = note
        self._retired: list[Watch] = []

    def retire(self, watch: Watch) -> None:
        """gdb would crash if it were deleted within its stop()."""
        assert watch.owner
        watch.enabled = False
        self._retired.append(watch)
        self.note(
            f"watchpoint {watch.number} is deleted, as work-item {watch.owner.work_item} has left "
            f"{watch.owner.function.name}."
        )

    def owned(self) -> list[Watch]:
        """Those that end with a work-item."""
        return [it for it in gdb.breakpoints() if isinstance(it, Watch) and it.owner and it.enabled]

    def retire_finished(self) -> bool:
        """The running work-item is at its end. Returns whether it had any."""
        running = self.variables.work_item
        ended = [it for it in self.owned() if it.owner and it.owner.work_item == running()]
        for watch in ended:
            self.retire(watch)
        return bool(ended)

    def take_changes(self) -> list[Change]:
        """At a stop."""
        while self._retired:
            if (watch := self._retired.pop()).is_valid():
                watch.delete()
        changes, self.changes = self.changes, []
        return changes

    def delete_all(self) -> None:
        """Their addresses mean nothing in the next run."""
        for breakpoint in gdb.breakpoints():
            if isinstance(breakpoint, Watch):
                breakpoint.delete()
