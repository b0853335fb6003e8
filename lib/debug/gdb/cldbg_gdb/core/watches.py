"""Watchpoints on a kernel's memory. They are gdb's own, with its counts, conditions and reports."""

from __future__ import annotations

import re
from typing import Any

import gdb

from ..additions import Function
from ..api import note, output_of, selected_frame, untyped
from .breakpoints import Hook
from .echoes import Echo, free_registers, has_room_to_poll, object_at, poll
from .evaluator import Refusal, evaluate, type_of
from .expressions import quoted, split_options
from .locations import split_condition
from .places import Place
from .process import Process
from .scope import Scope
from .state import State
from .watched import Watched, WatchScope, address_in

WRITE_TYPES = (gdb.BP_WATCHPOINT, gdb.BP_HARDWARE_WATCHPOINT)


def bare_condition(watchpoint: gdb.Breakpoint) -> str:
    """As "condition" leaves it."""
    condition = watchpoint.condition or ""
    return "" if condition.startswith("$holds(") else condition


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
        self._outdated: set[gdb.Breakpoint] = set()  # gdb may have a stale old value.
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
        own_scope = WatchScope(self._process, self.state(), scope.frame)
        watched = Watched(kind, text, own_scope, free_registers(self._echoes))
        if watched.is_polled and not has_room_to_poll(self._echoes):
            raise Refusal("The processor has no register left. Delete or disable a watchpoint.")
        self._values.append(watched)
        macro, value = f"watch_{len(self._values)}", f"$_cl_watched({len(self._values) - 1})"
        if watched.needs_stand_in:
            value = (
                f"(0L + {object_at(self._touched_for(watched), gdb.lookup_type('long'))}, {value})"
            )
        output_of(f"macro define {macro}(...) {value}")
        # gdb checks watchpoints in the order in which they were made.
        echoes = [self._echo(watched, place) for place in watched.places]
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

    def _touched_for(self, watched: Watched) -> int:
        """gdb finds out by itself which values have changed, so all writes share one stand-in."""
        if not watched.needs_stand_in:
            return min(watched.places).address
        others = self.state().length_of("stand_ins") - 1
        number = 0 if watched.kind == gdb.WP_WRITE else 1 + self._values.index(watched) % others
        return self.state().address_of("stand_ins", number)

    def _echo(self, watched: Watched, place: Place) -> Echo:
        touched = self._touched_for(watched)
        return Echo(self._hear, self.state(), place, touched, watched.kind, watched.is_polled)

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
        watched, frame = self._typed.get(changed), selected_frame()
        if watched and watched.bare_condition != bare_condition(changed):
            watched.bare_condition = bare_condition(changed)
            if watched.bare_condition and frame and self._process.function_of(frame):
                watched.address = address_in(frame)

    def _on_deletion(self, deleted: gdb.Breakpoint) -> None:
        self._enable_echoes(deleted, False)
        self._typed.pop(deleted, None)

    def _on_assignment(self, event: Any) -> None:
        """Only for these does gdb take a new old value, and not for what a called function writes."""
        changed = Place(int(event.address), event.length)
        for made, it in self._typed.items() if self._is_stopped else ():
            if any(changed.holds(own.address) or own.holds(changed.address) for own in it.places):
                it.refresh()
                self._outdated.add(made)

    def _renew_old_values(self) -> None:
        """gdb does not know that a stand-in's value has changed, and asks anew when it is enabled."""
        for made in self._outdated & self._typed.keys():
            if made.enabled and self._typed[made].needs_stand_in:
                made.enabled = False
                made.enabled = True
        self._outdated.clear()

    def before_resuming(self) -> None:
        self._is_stopped = False
        for place, made in self._unechoed:  # GDB 18 allows none while it announces another.
            if made.is_valid():
                self._link([Echo(self._hear, self.state(), place, place.address)], made)
        self._unechoed = []
        self._renew_old_values()
        self._follow_places()
        for it in self._typed:
            if bare_condition(it):
                self._give_condition(it, bare_condition(it))

    def _follow_places(self) -> None:
        """An expression may come to read other memory, as "a[k] > 0" does when k changes."""
        for made, watched in self._typed.items():
            own = [it for it in self._echoes if it.original is made]
            self._echoes = [it for it in self._echoes if it not in own]
            if made.enabled and watched.needs_stand_in and watched.kind == gdb.WP_WRITE:
                watched.is_polled |= watched.registers() > free_registers(self._echoes)
            missing = set(watched.places)
            for it in own:
                if it.place in missing and it.is_polled == watched.is_polled:
                    missing.remove(it.place)
                    self._echoes.append(it)
                else:
                    it.enabled = False
                    self._retired.append(it)
            for place in missing if made.enabled else ():
                self._link([self._echo(watched, place)], made)
        if self._process.state:
            poll(self._echoes, self.state())
            self.state().set("watches_memory", bool(self._typed))

    def _refresh(self, echo: Echo) -> None:
        if watched := self._typed.get(echo.original):
            watched.refresh()

    def _hear(self, echo: Echo) -> None:
        state, watched = self.state(), self._typed.get(echo.original)
        is_ours = echo.kind != gdb.WP_WRITE and (self._process.work_item() or state.get("testing"))
        if is_ours or self._ends(echo.original) or echo in self._heard:
            return
        if echo.is_polled and not state.site():
            return  # No statement of the launch has written yet.
        if not self._process.is_kernel_running():
            if not watched or watched.lifetime.group is None:
                self._refresh(echo)  # The host has written there, and gdb stops at once.
        elif not echo.owner or echo.owner.runs(state):
            if echo.kind == gdb.WP_READ:
                self._refresh(echo)  # gdb takes the touch for a read only if it changes nothing.
            self._heard.append(echo)
            state.set("asks_marker_to_show", True)

    def _due(self) -> list[Echo]:
        return [it for it in self._heard if it.touched == self._heard[0].touched]

    def on_landing(self, reason: str, address: int) -> None:
        """The shadow touches one place each time that it shows the statement."""
        if reason == "show" and self._heard:
            self.state().set("touched", self._heard[0].touched)
            # What is only read may lie in read-only memory.
            self.state().set("only_looks", all(it.kind != gdb.WP_WRITE for it in self._due()))
        if reason == "touch" and address not in self._touches:
            self._touches[address] = Hook(f"*{address:#x}", self._before_touch)

    def _before_touch(self) -> bool:
        touched = self._due()
        for it in touched:
            self._heard.remove(it)
        for watched in {self._typed.get(it.original) for it in touched if it.kind != gdb.WP_READ}:
            if watched:
                watched.before_touch = watched.value
                watched.refresh()
        self._follow_places()
        self.state().set("asks_shadow_to_show", bool(self._heard))
        return False

    def _ends(self, watchpoint: gdb.Breakpoint, released: int | None = None) -> bool:
        """gdb would crash if one were deleted within a stop()."""
        watched = self._typed.get(watchpoint)
        if watched and watchpoint not in self._ended and (ending := watched.ending(released)):
            watchpoint.enabled = False
            self._ended.append(watchpoint)
            poll(self._echoes, self.state())
            note(f"watchpoint {watchpoint.number} is deleted, as {ending}.")
        return watchpoint in self._ended

    def before_reuse(self, released: int) -> None:
        """A launch is about to start, or the buffer with this handle to be released."""
        for watchpoint, watched in self._typed.items():
            if not self._ends(watchpoint, released) and watched.is_polled and not released:
                watched.refresh()  # No marker has seen what the host has written.
                self._outdated.add(watchpoint)
        self._renew_old_values()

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
        self._retired, self._typed = [], {}
        self._echoes, self._unechoed, self._heard, self._ended, self._touches = [], [], [], [], {}
        for it in made:
            it.delete()
