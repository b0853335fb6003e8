"""Ties the layer, the markers and gdb's events together."""

from __future__ import annotations

import contextlib
import signal
from pathlib import Path
from typing import Any, Callable

import gdb

from ..api import is_opencl_frame, is_running, selected_frame, untyped
from .breakpoints import Hook, condition_of, quietly, user_breakpoints
from .control import STEPPING_COMMANDS, Control
from .embedded import copies_of
from .events import FrontEnd, Miss, Progress, Stop, StrayBreakpoint, Target
from .internal import InternalCommand, define_hook
from .programs import Programs
from .settings import prepare_environment, restore_settings, set_environment, wrong_settings
from .state import Event, State, write_words
from .variables import Variables

RESUMING_COMMANDS = (*STEPPING_COMMANDS, "continue", "signal", "jump")
STARTING_COMMANDS = ("run", "start", "starti")
REPLY_BYTES = 1 << 20  # Of cldbg_reply in lib/observe/layer/debug_layer.cpp.
UNKNOWN_PROGRAM = 1 << 40  # Beyond the numbers of all sites and variables.


def exit_status_of(event: Any) -> int | None:
    """As a shell gives it. None if gdb has killed the program."""
    if hasattr(event, "exit_code"):
        return int(event.exit_code)
    fatal = gdb.convenience_variable("_exitsignal")
    return None if fatal is None else 128 + int(fatal)


class Session:
    def __init__(self, layer: Path, variables: Variables, front_end: FrontEnd) -> None:
        self.variables = variables
        self.control = Control(variables, front_end.on_note)
        self.internal = InternalCommand()
        self.exit_status: int | None = None
        self.last_signal = 0
        self.lacked_markers = False  # In a kernel of the last run, which so could not stop.
        self.watches = self.control.watches
        # They come after the front end. A stop that is not for the user is given as None.
        self.stop_listeners: list[Callable[[Stop | None, Any], None]] = []
        self._front_end = front_end
        self._memory = range(0)  # The addresses that the layer has set aside for the markers.
        self._saw_binaries = False
        self._is_restarting = False  # The present process is about to be killed for that.
        self._notes: set[str] = set()
        self._hooks: dict[str, Hook] = {}

        self.environment = prepare_environment(layer)
        self.restore_settings()
        self.internal.actions.update({"before": self.before, "carry-on": self._carry_on})
        for command in RESUMING_COMMANDS:
            define_hook(f"hook-{command}", f"before {command}")
        self.internal.actions["setenv"] = lambda it: self.environment.update(set_environment([it]))
        self.internal.actions["starting"] = self._before_start
        for command in STARTING_COMMANDS:
            define_hook(f"hook-{command}", "starting")
        # A breakpoint's commands run only at the prompt, not within a user's own command.
        for command in STEPPING_COMMANDS:
            define_hook(f"hookpost-{command}", "carry-on")
        gdb.events.new_objfile.connect(self._on_new_objfile)
        gdb.events.stop.connect(self._on_stop)
        gdb.events.exited.connect(self._on_exit)
        gdb.events.before_prompt.connect(self._on_prompt)

    def restore_settings(self) -> None:
        for setting in restore_settings():
            self._front_end.on_note(f'stopping in kernels needs "set {setting}", so it is set.')

    def before(self, command: str) -> None:
        """COMMAND is about to resume the program."""
        if gdb.selected_thread() and not is_running():
            self.control.before(command)

    def _before_start(self, _: str) -> None:
        self._is_restarting = gdb.selected_thread() is not None
        self.control.breakpoints.hold_for_next_run()

    def _carry_on(self, _: str) -> None:
        if not is_running():
            self.control.carry_on()

    def _on_new_objfile(self, event: Any) -> None:
        is_layer = (event.new_objfile.filename or "").endswith("/cldbg-debug-layer.so")
        if is_layer and "layer" not in self._hooks:
            self._hooks["layer"] = Hook("cldbg_tell_debugger", self._on_message)

    def _watch_markers(self) -> None:
        self._hooks["markers"] = Hook("__cldbg_event", self._on_marker)
        self._hooks["markers"].commands = "cldbg-internal carry-on"

    def _on_message(self) -> bool:
        message = gdb.parse_and_eval("*(char **) &cldbg_message").string("utf-8", "replace")
        kind, _, text = message.partition("\n")
        if kind == "loaded":
            self._forget_process()
            address, size = map(int, text.split())
            self._memory = range(address, address + size)
            self.lacked_markers = False
            self.control.reach(Progress.NO_MARKERS)
            gdb.parse_and_eval("*(int *) &cldbg_is_debugged = 1")
        elif kind == "runtime":
            self.control.runtime = text
            if "markers" not in self._hooks:
                quietly(self._watch_markers)
        elif kind == "program":
            self._add_program(text)
        elif kind == "conditions":
            self.control.conditions.absorb(self.variables.programs, text)
        elif kind == "withdrawn":
            self.control.breakpoints.place_awaited(self.variables.programs.withdraw(text))
        elif kind == "binary":
            self._saw_binaries = self.lacked_markers = True
            self.control.breakpoints.served.clear()  # No marker will stand in for them there.
            self._note_once(text)
        else:
            self.lacked_markers |= kind == "unmarked"
            self._note_once(text)
        self.control.arm()
        return False

    def _add_program(self, index: str) -> None:
        """Replies with the conditions that the layer shall compile into it."""
        programs, breakpoints = self.variables.programs, self.control.breakpoints
        program = programs.add(index)
        breakpoints.place_awaited(program)
        request = self.control.conditions.request(program, breakpoints.in_kernels(programs))
        if 0 < len(request) < REPLY_BYTES:
            address = int(gdb.parse_and_eval("(char *) &cldbg_reply"))
            gdb.selected_inferior().write_memory(address, request.encode() + b"\0")

    def _note_once(self, text: str) -> None:
        if text not in self._notes:
            self._notes.add(text)
            self._front_end.on_note(text)

    def _on_marker(self) -> bool:
        state = self.variables.state
        event = Event(state.get("event")) if state else Event.NONE
        if not state or event == Event.NONE:
            self._greet()
            return False
        state.set("event", Event.NONE)
        return self.control.on_event(event)

    def _greet(self) -> None:
        """Tells a copy of a program's code where the state lies, and which numbers are its own."""
        frame = gdb.newest_frame().older()
        assert frame
        if not self.variables.state:
            layout = gdb.lookup_type("struct __cldbg_state", frame.block())
            if layout.sizeof > len(self._memory):
                self._front_end.on_note(
                    "the layer has no memory for markers, so work-items are unknown."
                )
                self._hooks["markers"].enabled = False
                return
            self.variables.state = State(self._memory.start, layout)
            self.control.reach(Progress.OTHERS_RAN)
        greeting = frame.read_var("__cldbg_greeting")
        program = self.variables.programs.by_id.get(int(greeting[0]))
        first_site = program.first_site if program else UNKNOWN_PROGRAM
        first_variable = program.first_variable if program else UNKNOWN_PROGRAM
        if program:
            addresses = [int(greeting[2 + at]) for at in range(len(program.file_scope))]
            program.file_scope_addresses[frame.find_sal().symtab.objfile] = addresses
        write_words(int(greeting[1]), self._memory.start, first_site, first_variable)
        self.control.arm()

    def _on_stop(self, event: Any) -> None:
        stop = None
        try:
            if not self.control.is_cancelling_step():
                stop = self._read_stop(event)
                self._front_end.on_stop(stop)
        finally:
            for listener in self.stop_listeners:
                listener(stop, event)
        for breakpoint in stop.arrival.breakpoints if stop and stop.arrival else []:
            if breakpoint.temporary:
                breakpoint.delete()

    def _read_stop(self, event: Any) -> Stop:
        control, changes = self.control, self.watches.take_changes()
        arrival, result = control.arrival, control.result
        control.disarm()
        number, has_moved = 0, False
        if isinstance(event, untyped.SignalEvent):
            number = self.last_signal = getattr(signal, event.stop_signal, 0)
            has_moved = self._select_kernel(in_any_thread=number == signal.SIGINT)
            self._blame_condition(number)
        elif changes:
            self._select_kernel(in_any_thread=False)  # A built-in function may have written it.
        work_item = self.variables.work_item()
        stop = Stop(
            work_item=work_item,
            is_in_kernel=work_item is not None or is_opencl_frame(selected_frame()),
            is_chosen=not work_item or control.chosen in (None, work_item.global_id),
            arrival=arrival,
            signal=number,
            has_moved_to_kernel=has_moved,
            runtime=control.runtime,
            result=result,
            changes=changes,
        )
        if stop.is_in_kernel and stop.is_chosen:
            control.reach(Progress.STOPPED)
        return stop

    def _blame_condition(self, number: int) -> None:
        state, site = self.variables.state, self.variables.running_site()
        if state and site and number in (signal.SIGSEGV, signal.SIGBUS, signal.SIGFPE):
            self.control.conditions.explain_crash(site, state)

    def _select_kernel(self, in_any_thread: bool) -> bool:
        """Returns whether that has changed the selected frame.

        Ctrl-C stops the program's main thread, which only waits for the kernel.
        """
        original = gdb.selected_thread()
        others = gdb.selected_inferior().threads() if in_any_thread else ()
        for thread in [original, *others]:
            thread.switch()
            frame = self.variables.kernel_frame()
            if frame:
                frame.select()
                return thread != original or frame != gdb.newest_frame()
        original.switch()
        return False

    def _on_exit(self, event: Any) -> None:
        self.watches.delete_all()  # Else gdb would try to insert them with the next change.
        self.control.breakpoints.release()
        self.control.breakpoints.note_served(self.variables.programs)
        if self._is_restarting:
            self._is_restarting = False
            self.control.breakpoints.hold_for_next_run()
        self.control.breakpoints.delete_landings()
        self.exit_status = exit_status_of(event)
        has_missed = self.exit_status is not None and self.control.progress < Progress.STOPPED
        self.lacked_markers |= self.control.progress <= Progress.NO_MARKERS
        self._front_end.on_exit(self._miss() if has_missed else None)
        self._forget_process()

    def _miss(self) -> Miss:
        control = self.control
        targets = [Target(site, "") for site in control.goals - control.breakpoints.by_site.keys()]
        for site, breakpoints in control.breakpoints.by_site.items():
            targets.append(Target(site, condition_of(breakpoints[0])))
        return Miss(
            progress=control.progress,
            chosen=control.chosen,
            unknown_places=control.breakpoints.unknown_places(),
            stray_breakpoints=self._stray_breakpoints(),
            targets=targets,
            was_changing_work_item=bool(control.goals),
            saw_binaries=self._saw_binaries,
            # LazyCompilerSymbols changes that one.
            wrong_settings=[it for it in wrong_settings() if not it.startswith("auto-solib-add")],
        )

    def _stray_breakpoints(self) -> list[StrayBreakpoint]:
        programs, strays = self.variables.programs, []
        for it in user_breakpoints():
            location = self.control.breakpoints.location_of(it)
            if it.enabled and it.hit_count == 0 and not programs.sites_at(location):
                copies = copies_of(location, programs)
                strays.append(StrayBreakpoint(it.number, it.location or "", copies))
        return strays

    def _forget_process(self) -> None:
        self.variables.programs = Programs()
        self.variables.state = None
        self._memory = range(0)
        self._saw_binaries = False
        self.control.restart()

    def _on_prompt(self) -> None:
        """A command that failed after its hook must not leave breakpoints disabled."""
        self._is_restarting = False
        if not is_running():
            with contextlib.suppress(gdb.error):
                self.control.disarm()
