"""Ties the layer, the shadow and gdb's events together."""

from __future__ import annotations

import contextlib
import signal
from pathlib import Path
from typing import Any

import gdb

from ..api import is_opencl_frame, is_running, output_of, selected_frame, speaks_to_editor, untyped
from . import breakpoints
from .breakpoints import AwaitedPlace, Hook, user_breakpoints
from .control import STEPPING_COMMANDS, Control
from .embedded import copies_of
from .events import FrontEnd, Miss, Progress, Stop, StrayBreakpoint, Target
from .holds import Holds
from .internal import InternalCommand, define_hook
from .live_view import LiveView
from .locations import parse_location
from .process import Process
from .programs import Program
from .settings import prepare_environment, restore_settings, set_environment, wrong_settings
from .state import State
from .watches import Watches

STARTING_COMMANDS = ("run", "start", "starti")
REPLY_BYTES = 1 << 20  # Of cldbg_reply in lib/observe/layer/debug_layer.cpp.
INTERRUPTIONS = (signal.SIGINT, signal.SIGSTOP)  # They stop whichever thread they come to.


def exit_status_of(event: Any) -> int | None:
    """As a shell gives it. None if gdb has killed the program."""
    if hasattr(event, "exit_code"):
        return int(event.exit_code)
    fatal = gdb.convenience_variable("_exitsignal")
    return None if fatal is None else 128 + int(fatal)


class Session:
    def __init__(self, layer: Path, front_end: FrontEnd) -> None:
        self.process = Process()
        self.control = Control(self.process, front_end.on_note, is_silent=not speaks_to_editor())
        self.view = LiveView(self.control)
        self.holds = Holds(self.view, self.control.conditions.holds)
        self.watches = Watches(self.control, front_end.on_note)
        self.internal = InternalCommand()
        self.awaited: list[AwaitedPlace] = []
        self.exit_status: int | None = None
        self.last_signal = 0
        self.lacked_markers = False  # In a kernel of the last run, which so could not stop.
        self._front_end = front_end
        self._saw_binaries = False
        self._notes: set[str] = set()
        self._layer_hook: Hook | None = None
        self._pending = breakpoints.PendingConditions()
        self._is_restarting = False  # The present process is about to be killed for that.

        self.environment = prepare_environment(layer)
        self.restore_settings()
        self.internal.actions.update(
            {"step": self.control.before_step, "refuse": self._refuse, "stop": self._follow_signal}
        )
        self.internal.actions["setenv"] = lambda it: self.environment.update(set_environment([it]))
        for command in STEPPING_COMMANDS:
            define_hook(f"hook-{command}", f"step {command}")
        for command in ("jump", "return"):
            define_hook(f"hook-{command}", f"refuse {command}")
        define_hook("hook-stop", "stop")
        self.internal.actions["start"] = self._before_start
        for command in STARTING_COMMANDS:
            define_hook(f"hook-{command}", "start")
        gdb.events.new_objfile.connect(self._on_new_objfile)
        gdb.events.cont.connect(self._on_resume)
        gdb.events.stop.connect(self._on_stop)
        gdb.events.exited.connect(self._on_exit)
        gdb.events.before_prompt.connect(self._on_prompt)
        gdb.events.breakpoint_created.connect(self._on_new_breakpoint)
        gdb.events.breakpoint_modified.connect(breakpoints.disable_namesakes)

    def restore_settings(self) -> None:
        for setting in restore_settings():
            self._front_end.on_note(f'stopping in kernels needs "set {setting}", so it is set.')

    def _refuse(self, command: str) -> None:
        if self.process.work_item():
            raise gdb.GdbError(
                f"A kernel cannot {command}: gdb's thread only mirrors the work-item."
            )

    def _before_start(self, _: str) -> None:
        self._is_restarting = gdb.selected_thread() is not None
        self._pending.hold()

    def _on_resume(self, _: object) -> None:
        """gdb tells this before any thread moves."""
        self.control.before_resuming()
        self._is_restarting = False
        self._pending.hold()
        self.holds.take_over()
        self.control.arm()

    def _on_new_breakpoint(self, breakpoint: gdb.Breakpoint) -> None:
        breakpoints.disable_namesakes(breakpoint)
        if breakpoint.visible and is_running():
            self.control.arm()

    def _on_prompt(self) -> None:
        """A stepping command may have failed after its hook."""
        if not is_running():
            self.control.forget_step()

    def _on_new_objfile(self, event: Any) -> None:
        is_layer = (event.new_objfile.filename or "").endswith("/cldbg-debug-layer.so")
        if is_layer and not self._layer_hook:
            self._layer_hook = Hook("cldbg_tell_debugger", self._on_message)

    def _on_message(self) -> bool:
        message = gdb.parse_and_eval("*(char **) &cldbg_message").string("utf-8", "replace")
        kind, _, text = message.partition("\n")
        if kind == "landing":
            reason, address = text.split()
            self.control.on_landing(reason, int(address))
        elif kind == "loaded":
            self._forget_process()
            self.lacked_markers = False
            self.control.reach(Progress.NO_MARKERS)
            gdb.parse_and_eval("*(int *) &cldbg_is_debugged = 1")
            # That makes gdb read the sources again, which may have been edited since the last run.
            output_of(f"set directories {gdb.parameter('directories')}")
        elif kind == "runtime":
            self.control.runtime = text
        elif kind == "launch":
            self.control.reach(Progress.OTHERS_RAN)
            if text:
                output_of(f"handle {text} nostop noprint pass")
        elif kind == "program":
            self._add_program(*text.split("\n", 1))
        elif kind == "conditions":
            self.control.conditions.absorb(text)
        elif kind == "withdrawn":
            program = self.process.programs.add(text)
            program.has_markers = False
            self._place_awaited(program)
        else:
            self._saw_binaries |= kind == "binary"
            self.lacked_markers |= kind in ("binary", "unmarked")
            if text not in self._notes:
                self._notes.add(text)
                self._front_end.on_note(text)
        return False

    def _place_awaited(self, program: Program) -> None:
        for awaited in self.awaited:
            for location in awaited.new_locations(program):
                self.holds.give(breakpoints.create(location), awaited.condition)
        self.holds.take_over()

    def _add_program(self, state_fields: str, description: str) -> None:
        """Replies with the conditions that the layer shall compile into it."""
        process = self.process
        process.state = process.state or State(state_fields, process.programs)
        program = process.programs.add(description)
        self._place_awaited(program)
        request = self.control.conditions.request(program)
        if 0 < len(request) < REPLY_BYTES:
            address = int(gdb.parse_and_eval("(char *) &cldbg_reply"))
            gdb.selected_inferior().write_memory(address, request.encode() + b"\0")
        self.control.arm()

    def _follow_signal(self, _: str) -> None:
        """A signal stops the thread that really runs the kernel. The shadow alone goes there."""
        process = self.process
        try:
            number = int(gdb.parse_and_eval("$_siginfo.si_signo"))
        except gdb.error:
            return
        if number == signal.SIGTRAP or process.work_item() or not process.is_kernel_running():
            return
        shadow = process.shadow()
        if not shadow or not (number in INTERRUPTIONS or process.is_in_kernels_thread()):
            return
        assert process.state
        self.last_signal = number
        if number not in INTERRUPTIONS:
            self.control.conditions.explain_crash()
        self.control.forget_step()
        self.control.awaits_show = True
        process.state.set("asks_shadow_to_show", True)
        if shadow.is_stopped():
            shadow.switch()
            gdb.execute("with scheduler-locking on -- continue")

    def _on_stop(self, event: Any) -> None:
        self._pending.release()
        control, work_item = self.control, self.process.work_item()
        if isinstance(event, untyped.SignalEvent):
            self.last_signal = getattr(signal, event.stop_signal, 0)
        stop = Stop(
            work_item=work_item,
            site=self.process.state.site() if work_item and self.process.state else None,
            is_in_kernel=work_item is not None or is_opencl_frame(selected_frame()),
            is_chosen=not work_item or control.chosen in (None, work_item.global_id),
            is_hit=isinstance(event, untyped.BreakpointEvent),
            hits=[it for it in getattr(event, "breakpoints", []) if it.is_valid() and it.visible],
            landing=control.landing,
            runtime=control.runtime,
            changes=self.watches.take_changes(),
        )
        if stop.landing and not stop.hits and not control.commands_at_landing:
            output_of("frame")  # "list" and "break LINE" then start from here.
        control.disarm()
        if stop.is_in_kernel and stop.is_chosen:
            control.reach(Progress.STOPPED)
        self._front_end.on_stop(stop)
        with contextlib.suppress(gdb.error):
            self._name_hidden_work_item(stop)

    def _name_hidden_work_item(self, stop: Stop) -> None:
        """A watchpoint of gdb's own stops the thread that really runs the kernel."""
        state = self.process.state
        if not state or stop.work_item or not self.process.is_in_kernels_thread():
            return
        if site := state.site():
            self._front_end.on_note(
                f"this thread runs work-item {state.work_item()}, at {site.file}:"
                f'{site.first_line}. Only "watch" in a kernel\'s frame can show its variables.'
            )

    def _on_exit(self, event: Any) -> None:
        if not self._is_restarting:
            self._pending.release()
        self.watches.delete_all()  # Else gdb would try to insert them with the next change.
        self.control.before_resuming()
        self.exit_status = exit_status_of(event)
        self.lacked_markers |= self.control.progress <= Progress.NO_MARKERS
        numbers = {it for there in self.control.breakpoints.values() for it in there}
        has_missed = self.exit_status is not None and self.control.progress < Progress.STOPPED
        has_missed = has_missed and not any(map(breakpoints.was_hit, numbers))
        self._front_end.on_exit(self._miss(numbers) if has_missed else None)
        self._forget_process()

    def _miss(self, in_kernels: set[int]) -> Miss:
        control = self.control
        targets = [Target(site, "") for site in control.goals - control.breakpoints.keys()]
        for site, conditions in control.breakpoints.items():
            targets.append(Target(site, next(iter(conditions.values()))))
        return Miss(
            progress=control.progress,
            chosen=control.chosen,
            unknown_places=[it.location for it in self.awaited if not it.files],
            stray_breakpoints=[
                StrayBreakpoint(
                    it.number, place, copies_of(parse_location(place), self.process.programs)
                )
                for it in user_breakpoints()
                if it.enabled and it.hit_count == 0 and it.number not in in_kernels
                for place in [it.location or ""]
            ],
            targets=targets,
            was_changing_work_item=bool(control.goals),
            saw_binaries=self._saw_binaries,
            # LazyCompilerSymbols changes that one.
            wrong_settings=[it for it in wrong_settings() if not it.startswith("auto-solib-add")],
        )

    def _forget_process(self) -> None:
        self.process.forget()
        self._saw_binaries = False
        self.control.restart()
        self.control.breakpoints = {}
