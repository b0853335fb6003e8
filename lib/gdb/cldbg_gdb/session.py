"""Ties the layer, the markers and gdb's events together."""

from __future__ import annotations

import contextlib
import os
import signal
from pathlib import Path
from typing import Any

import gdb

from . import reports
from .api import is_running, selected_frame, untyped
from .breakpoints import Hook, quietly
from .control import STEPPING_COMMANDS, Control
from .programs import Programs, quote_file
from .state import Event, State, WorkItem, write_words
from .variables import Variables

RESUMING_COMMANDS = (*STEPPING_COMMANDS, "continue", "signal", "jump")
UNKNOWN_PROGRAM = 1 << 40  # Beyond the numbers of all sites and variables.


class Session:
    def __init__(self, layer: Path) -> None:
        self.variables = Variables()
        self.control = Control(self.variables)
        # Lines and functions that wait for a kernel to have them: the host and LLVM have many too.
        self.awaited: list[str] = []
        self.exit_status: int | None = None
        self.last_signal = 0
        self._memory = (0, 0)  # The address and size that the layer has set aside.
        self._runtime = ""
        self._announced: WorkItem | None = None
        self._notes: set[str] = set()
        self._placed: dict[str, set[str]] = {}
        self._hooks: dict[str, Hook] = {}

        layers = [it for it in os.environ.get("OPENCL_LAYERS", "").split(":") if it]
        gdb.execute(f"set environment OPENCL_LAYERS={':'.join([*layers, str(layer)])}")
        # It would hand the runtime a binary from an earlier run, which has no markers.
        gdb.execute("set environment PYOPENCL_NO_CACHE=1")
        gdb.execute("set breakpoint pending on")
        for command in RESUMING_COMMANDS:
            gdb.execute(f"define hook-{command}\ncldbg-internal before {command}\nend")
        # A breakpoint's commands run only at the prompt, not within a user's own command.
        for command in STEPPING_COMMANDS:
            gdb.execute(f"define hookpost-{command}\ncldbg-internal carry-on\nend")
        gdb.events.new_objfile.connect(self._on_new_objfile)
        gdb.events.stop.connect(self._on_stop)
        gdb.events.exited.connect(self._on_exit)
        gdb.events.before_prompt.connect(self._on_prompt)

    def _note_once(self, text: str) -> None:
        if text not in self._notes:
            self._notes.add(text)
            reports.note(text)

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
            self._memory = (address, size)
        elif kind == "runtime":
            self._runtime = text
            self.control.code_is_optimised = reports.always_optimises(text)
            if "markers" not in self._hooks:
                quietly(self._watch_markers)
        elif kind == "program":
            self.variables.programs.add(text)
            self._place_awaited()
        elif kind == "withdrawn":
            self.variables.programs.withdraw(text)
        else:
            self._note_once(text)
        self.control.arm()
        return False

    def _place_awaited(self) -> None:
        for wanted in self.awaited:
            place, _, condition = wanted.partition(" ")
            for function in self.variables.programs.functions():
                command = f"break {quote_file(function.file)}:{place} {condition}"
                fits = function.spans(int(place)) if place.isdigit() else function.name == place
                if fits and command not in self._placed.setdefault(wanted, set()):
                    self._placed[wanted].add(command)
                    gdb.execute(command, to_string=True)

    def _on_marker(self) -> bool:
        state = self.variables.state
        event = Event(state.get("event")) if state else Event.NONE
        if not state or event == Event.NONE:
            return self._greet()
        state.set("event", Event.NONE)
        return self.control.on_event(event)

    def _greet(self) -> bool:
        frame = gdb.newest_frame().older()
        assert frame
        greeting = frame.read_var("__cldbg_greeting")
        if not self.variables.state:
            layout = gdb.lookup_type("struct __cldbg_state", frame.block())
            if layout.sizeof > self._memory[1]:
                reports.note("the layer has no memory for markers, so work-items are unknown.")
                self._hooks["markers"].enabled = False
                return False
            self.variables.state = State(self._memory[0], layout)
        program = self.variables.programs.by_id.get(int(greeting[0]))
        firsts = (program.first_site, program.first_variable) if program else (UNKNOWN_PROGRAM,) * 2
        write_words(int(greeting[1]), self.variables.state.address, *firsts)
        self.control.arm()
        return False

    def _on_stop(self, event: Any) -> None:
        control = self.control
        if control.is_interrupted:
            return
        control.disarm()
        is_signal = isinstance(event, untyped.SignalEvent)
        if is_signal:
            self.last_signal = getattr(signal, event.stop_signal, 0)
            self._select_kernel()
        arrival, work_item = control.arrival, self.variables.work_item()
        is_shown = reports.show_arrival(arrival, self.variables) if arrival else True
        for breakpoint in arrival.breakpoints if arrival else []:
            if breakpoint.temporary:
                breakpoint.delete()
        if work_item:
            control.has_stopped |= control.chosen in (None, work_item.global_id)
            if is_shown:
                self._announce(work_item, is_signal or bool(arrival and arrival.breakpoints))
        elif selected_frame() and reports.is_opencl_frame():
            control.has_stopped = True
            reports.note("no marker tells which work-item this is, or where its variables lie.")
            self._note_once(reports.runtime_caveat(self._runtime))

    def _announce(self, work_item: WorkItem, always: bool) -> None:
        if self.control.arrival and self.control.arrival.has_finished:
            gdb.write(f"[Work-item {work_item} has finished]\n")
        elif always or work_item != self._announced:
            is_other = self.control.chosen not in (None, work_item.global_id)
            gdb.write(f"[Work-item {work_item}{', not the chosen one' if is_other else ''}]\n")
        self._announced = work_item
        frame = self.variables.kernel_frame()
        is_news = reports.OWN_VIEW_NOTE not in self._notes
        if is_news and frame and self.variables.differs_from_own_view(frame):
            self._note_once(reports.OWN_VIEW_NOTE)

    def _select_kernel(self) -> None:
        """Ctrl-C stops the program's main thread, which only waits for the kernel."""
        original = gdb.selected_thread()
        is_interrupt = self.last_signal == signal.SIGINT
        for thread in [original, *(gdb.selected_inferior().threads() if is_interrupt else ())]:
            thread.switch()
            frame = self.variables.kernel_frame()
            if frame:
                frame.select()
                if thread != original or frame != gdb.newest_frame():
                    gdb.execute("frame")
                return
        original.switch()

    def _on_exit(self, event: Any) -> None:
        self.control.breakpoints.release()
        self.control.breakpoints.delete_landings()
        fatal = gdb.convenience_variable("_exitsignal")
        self.exit_status = getattr(event, "exit_code", None)
        if self.exit_status is None and fatal is not None:
            self.exit_status = 128 + int(fatal)
        if self.exit_status is not None:
            unplaced = [it.split()[0] for it in self.awaited if it not in self._placed]
            for cause in reports.missed_stops(self.control, self._memory[0] != 0, unplaced):
                reports.note(cause)
        self._forget_process()

    def _forget_process(self) -> None:
        self.variables.programs = Programs()
        self.variables.state = self._announced = None
        self._memory = (0, 0)
        self.control.restart()

    def _on_prompt(self) -> None:
        """A command that failed after its hook must not leave breakpoints disabled."""
        if not is_running():
            with contextlib.suppress(gdb.error):
                self.control.disarm()
