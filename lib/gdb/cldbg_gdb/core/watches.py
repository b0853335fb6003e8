"""Watchpoints on a kernel's expressions.

gdb is given only the addresses, as it would take a variable's name for a whole group's copies. A
place in private memory belongs to one work-item, and a later one may be given the same place.
"""

from __future__ import annotations

from typing import Callable, Iterator, NamedTuple

import gdb

from ..api import untyped
from .evaluator import Access, Refusal, evaluate, holds
from .live_scope import LiveScope
from .programs import Function
from .variables import Variables
from .work_items import WorkItem

WORD_TYPES = {8: "long", 4: "int", 2: "short", 1: "char"}
MOST_BYTES = 4096
WRITE_TYPES = (gdb.BP_WATCHPOINT, gdb.BP_HARDWARE_WATCHPOINT)


class Place(NamedTuple):
    address: int
    size: int

    def for_gdb(self) -> str:
        return f"*(char*){self.address:#x}@{self.size}"

    def words(self) -> Iterator[str]:
        """In aligned pieces, as the processor watches them."""
        address, end = self.address, self.address + self.size
        while address < end:
            size = next(it for it in WORD_TYPES if address % it == 0 and address + it <= end)
            yield f"(long)*({WORD_TYPES[size]}*){address:#x}"
            address += size


def expression_for(places: set[Place]) -> str:
    """gdb sees by itself that one place is too large for the processor, and then single-steps."""
    if len(places) == 1:
        return min(places).for_gdb()
    return "{" + ", ".join(word for place in sorted(places) for word in place.words()) + "}"


class Owner(NamedTuple):
    """A call of a function in a work-item."""

    work_item: WorkItem
    function: Function


class Change(NamedTuple):
    watch: Watch
    old: gdb.Value | None  # None for a read.
    new: gdb.Value


class NotingScope(LiveScope):
    """It notes the memory on which an expression's value depends."""

    def __init__(self, variables: Variables, frame: gdb.Frame) -> None:
        super().__init__(variables, frame)
        self.places: set[Place] = set()

    def check_access(self, pointer: int | None, address: int, size: int, access: Access) -> None:
        super().check_access(pointer, address, size, access)
        self.places.add(Place(address, size))


def owner_of(place: Place, variables: Variables) -> Owner | None:
    """None unless it is in a private variable."""
    work_item, state = variables.work_item(), variables.state
    if not work_item or not state:
        return None
    for function in variables.stack():
        for variable in filter(lambda it: it.is_private, function.variables):
            found = state.variable(variable.number, work_item.row)
            if found and found.address <= place.address < found.address + found.size:
                return Owner(work_item, function)
    return None


class Watch(gdb.Breakpoint):
    """An expression that names a place is watched there. Any other is evaluated anew."""

    def __init__(self, watches: Watches, kind: int, text: str, frame: gdb.Frame) -> None:
        self._watches = watches
        variables = watches.variables
        scope = NotingScope(variables, frame)
        value = evaluate(text, scope)
        self._pointer = value.address if value.is_lazy else None
        if self._pointer is not None:
            places = {Place(int(self._pointer), value.type.sizeof)}
            self.owner = owner_of(min(places), variables)
        else:
            places = scope.places
            work_item, function = scope.work_item(), variables.function_of(frame)
            self.owner = Owner(work_item, function) if work_item and function else None
        if not 0 < sum(it.size for it in places) <= MOST_BYTES:
            raise Refusal(f"A watched expression must depend on 1 to {MOST_BYTES} bytes of memory.")
        value.fetch_lazy()
        self._value = value
        self.text = text
        self.test = ""  # Its condition, which gdb must not evaluate.
        label = text.replace("\\", "\\\\").replace('"', '\\"')
        super().__init__(f'("{label}", {expression_for(places)})', gdb.BP_WATCHPOINT, kind)
        self.silent = True

    def stop(self) -> bool:
        variables = self._watches.variables
        frame = variables.kernel_frame()
        if self.owner:
            frame = variables.frame_of(self.owner.function)
            if not frame or variables.work_item() != self.owner.work_item:
                if self._pointer is not None or not self._may_go_on(self.owner):
                    self._watches.retire(self)
                return False
        try:
            return self._has_changed(frame)
        except (gdb.error, gdb.GdbError):
            return False  # One of its variables is out of scope.

    def _may_go_on(self, owner: Owner) -> bool:
        """Whether it waits at a barrier, while another work-item writes what it depends on."""
        running = self._watches.variables.work_item()
        is_neighbour = running and running.group_id == owner.work_item.group_id
        return bool(is_neighbour and running != owner.work_item and owner.function.has_barriers)

    def _has_changed(self, frame: gdb.Frame | None) -> bool:
        scope = LiveScope(self._watches.variables, frame) if frame else None
        if self._pointer is not None:
            new = self._pointer.dereference()
        else:
            assert scope
            new = evaluate(self.text, scope)
        new.fetch_lazy()
        old, self._value = self._value, new
        is_same = exact_text(old) == exact_text(new)
        if is_same and self._pointer is None and self.type in WRITE_TYPES:
            return False
        if self.test and not (scope and holds(self.test, scope)):
            return False
        is_read = is_same and self.type not in WRITE_TYPES
        self._watches.changes.append(Change(self, None if is_read else old, new))
        return True


def exact_text(value: gdb.Value) -> str:
    return str(untyped.Value.format_string(value, raw=True, max_elements=0))


class Watches:
    def __init__(self, variables: Variables, note: Callable[[str], None]) -> None:
        self.variables = variables
        self.changes: list[Change] = []  # Since the program was resumed.
        self._note = note
        self._retired: list[Watch] = []

    def retire(self, watch: Watch) -> None:
        """gdb would crash if it were deleted within its stop()."""
        assert watch.owner
        watch.enabled = False
        self._retired.append(watch)
        self._note(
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
