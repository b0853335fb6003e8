"""Ties the layer, the shadow and gdb's events together."""

from __future__ import annotations

import contextlib
import signal
from typing import Any

import gdb

from . import api
from .additions import actions, define_hook
from .api import is_opencl_frame, is_running, note, note_once, output_of, selected_frame, untyped
from .cli import reports
from .core import breakpoints, runtime
from .core.breakpoints import AwaitedPlace, Hook
from .core.control import STEPPING_COMMANDS, Control, Progress
from .core.evaluator import Scope
from .core.holds import Holds
from .core.libraries import is_layer
from .core.live_view import LiveView
from .core.process import Process
from .core.programs import Program
from .core.settings import prepare_environment, restore_settings, set_environment, wrong_settings
from .core.state import State
from .core.watches import Watches

BINARIES_NOTE = (
    "some programs came from binaries, which have no markers. If those come from a cache that "
    'your program keeps, empty it, or add "--refuse-binaries" to "cldbg debug".'
)
LANDING_REASONS = {"site": "goto", "finish": "step", "show": "exception"}  # In DAP's words.
REFUSALS = {
    "jump": "A kernel cannot jump",
    "return": "A kernel cannot return",
    "stepi": 'A kernel has "step" but no "stepi"',
    "nexti": 'A kernel has "next" but no "nexti"',
}
LOCKING_REFUSAL = (
    'Another thread runs the work-item, so going on needs "set scheduler-locking replay".'
)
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
    def __init__(self) -> None:
        self.process = Process()
        self.control = Control(self.process)
        self.view = LiveView(self.control)
        self.holds = Holds(self.view, self._holds)
        self.watches = Watches(self.process)
        self.awaited: list[AwaitedPlace] = []
        self.exit_status: int | None = None
        self.last_signal = 0
        self.lacked_markers = False  # In a kernel of the last run, which so could not stop.
        self.last_reason = ""  # Of the last stop, where gdb knows none.
        self._announcer = reports.Announcer()
        self._saw_binaries = False
        self._hit_counts: dict[int, int] = {}  # By the breakpoints' numbers.
        self._layer_hook: Hook | None = None
        self._pending = breakpoints.PendingConditions()
        self._is_restarting = False  # The present process is about to be killed for that.

        self.environment = prepare_environment()
        restore_settings()
        actions.update(step=self._before_step, resume=self._before_continue, refuse=self._refuse)
        actions.update(stop=self._before_stop, start=self._before_start)
        actions["setenv"] = lambda it: self.environment.update(set_environment([it]))
        for command in STEPPING_COMMANDS:
            define_hook(f"hook-{command}", f"step {command}")
        for command in ("continue", "signal"):
            define_hook(f"hook-{command}", "resume")
        for command in REFUSALS:
            define_hook(f"hook-{command}", f"refuse {command}")
        define_hook("target hook-record-full", "refuse-record")
        actions["refuse-record"] = self._refuse_record
        define_hook("hook-stop", "stop")
        actions["new-ui"] = api.further_interfaces.append
        define_hook("hook-new-ui", "new-ui")
        for command in STARTING_COMMANDS:
            define_hook(f"hook-{command}", "start")
        gdb.events.new_objfile.connect(self._on_new_objfile)
        gdb.events.cont.connect(self._on_resume)
        gdb.events.stop.connect(self._on_stop)
        gdb.events.exited.connect(self._on_exit)
        gdb.events.breakpoint_created.connect(self._on_changed_breakpoint)
        gdb.events.breakpoint_modified.connect(self._on_changed_breakpoint)

    def _refuse(self, command: str) -> None:
        if self.process.work_item():
            raise gdb.GdbError(f"{REFUSALS[command]}: gdb's thread only mirrors the work-item.")

    def _refuse_record(self, _: str) -> None:
        if self.process.work_item():
            raise gdb.GdbError(
                'To go backwards in a kernel, use "cldbg record" and "cldbg replay".'
            )

    def _is_locked(self, *modes: str) -> bool:
        """Whether gdb would resume only the shadow, which waits for the runtime's thread."""
        return gdb.parameter("scheduler-locking") in modes and bool(self.process.work_item())

    def _before_step(self, command: str) -> None:
        if self._is_locked("on", "step"):
            raise gdb.GdbError(LOCKING_REFUSAL)
        self.control.before_step(command)

    def _before_continue(self, _: str) -> None:
        """In a script, gdb runs no posted event between a step that has failed and this."""
        self.control.forget_step()
        if self._is_locked("on") and not self.control.awaits_show:
            raise gdb.GdbError(LOCKING_REFUSAL)

    def _before_start(self, _: str) -> None:
        self._is_restarting = gdb.selected_thread() is not None
        self._pending.hold()

    def _on_resume(self, _: object) -> None:
        """gdb tells this before any thread moves."""
        self.control.before_resuming()
        self._is_restarting = False
        breakpoints.replace_misread(self.process.programs, self.holds.give)
        self._pending.hold()
        self.holds.take_over()
        self.watches.before_resuming()
        is_alone = gdb.parameter("scheduler-locking") == "on" and not self.control.awaits_show
        if is_alone and gdb.selected_thread() == self.process.shadow():
            note(LOCKING_REFUSAL)  # No hook sees GDB/MI's -exec-continue.
        self.control.arm()

    def _on_changed_breakpoint(self, changed: gdb.Breakpoint) -> None:
        """Python's stop() and an editor may change one without a stop. So does each hit."""
        breakpoints.disable_namesakes(changed)
        is_hit = changed.hit_count > self._hit_counts.get(changed.number, 0)
        self._hit_counts[changed.number] = changed.hit_count
        if not is_hit and not isinstance(changed, Hook) and not changed.expression and is_running():
            self.control.arm()

    def _on_new_objfile(self, event: Any) -> None:
        if is_layer(event.new_objfile) and not self._layer_hook:
            self._layer_hook = Hook("cldbg_tell_debugger", self._on_message)

    def _on_message(self) -> bool:
        message = gdb.parse_and_eval("*(char **) &cldbg_message").string("utf-8", "replace")
        kind, _, text = message.partition("\n")
        if kind == "landing":
            reason, address = text.split()
            if reason == "popped":
                note("a kernel cannot return, so the work-item is still where it was.")
                self.control.awaits_show = True
            if reason == "left":
                breakpoints.give_up_returns()
            self.control.on_landing(reason, int(address))
            self.watches.on_landing(reason, int(address))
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
        elif kind == "reuse":
            self.watches.before_reuse(int(text))
        elif kind == "conditions":
            self.control.conditions.absorb(text)
        elif kind == "withdrawn":
            program = self.process.programs.add(text)
            program.has_markers = False
            self._place_awaited(program)
        else:
            self._saw_binaries |= kind == "binary"
            self.lacked_markers |= kind in ("binary", "unmarked")
            note_once(text)
        return False

    def _place_awaited(self, program: Program) -> None:
        for awaited in self.awaited:
            for location in awaited.new_locations(program):
                self.holds.give(breakpoints.create(location), awaited.condition)
        breakpoints.replace_misread(self.process.programs, self.holds.give)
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

    def _update_launch(self) -> None:
        with contextlib.suppress(gdb.error):  # The process may have ended.
            reports.set_launch(self.process.state.get("launch") if self.process.state else 0)

    def _holds(self, condition: str, scope: Scope) -> bool:
        if "$launch" in condition:
            self._update_launch()
        return self.control.conditions.holds(condition, scope)

    def _before_stop(self, _: str) -> None:
        self._update_launch()
        self._follow_signal()

    def _follow_signal(self) -> None:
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
        hits = reports.hits_of(event)
        self.watches.on_stop()
        landing = None if hits else control.landing
        if landing:
            output_of("frame")  # "list" and "break LINE" then start from here.
        ending = "has finished" if control.landing and control.landing.reason == "finish" else ""
        control.disarm()
        is_in_kernel = work_item or is_opencl_frame(selected_frame())
        if is_in_kernel and (not work_item or control.chosen in (None, work_item.global_id)):
            control.reach(Progress.STOPPED)
        reason = LANDING_REASONS[landing.reason] if landing else ""
        self.last_reason = "data breakpoint" if any(it.expression for it in hits) else reason
        if reports.are_silent(hits):
            return
        state = self.process.state
        reports.describe_stop(landing, state.site() if state and work_item else None)
        if work_item:
            is_news = isinstance(event, untyped.BreakpointEvent)
            self._announcer.announce(work_item, control.chosen, is_news or bool(landing), ending)
        elif is_in_kernel:
            note("no marker tells which work-item this is, or where its variables lie.")
            note_once(runtime.caveat(control.runtime))
        with contextlib.suppress(gdb.error):
            self._name_hidden_work_item()

    def _name_hidden_work_item(self) -> None:
        """A watchpoint of gdb's own stops the thread that really runs the kernel."""
        state = self.process.state
        if state and self.process.is_in_kernels_thread() and (site := state.site()):
            note(
                f"this thread runs work-item {state.work_item()}, at {site.file}:"
                f'{site.first_line}. Only "watch" in a kernel\'s frame can show its variables.'
            )

    def _on_exit(self, event: Any) -> None:
        control = self.control
        if not self._is_restarting:
            self._pending.release()
        self.watches.delete_all()  # Else gdb would try to insert them with the next change.
        control.before_resuming()
        self.exit_status = exit_status_of(event)
        self.lacked_markers |= control.progress <= Progress.NO_MARKERS
        has_missed = self.exit_status is not None and control.progress < Progress.STOPPED
        if has_missed and not any(map(breakpoints.was_hit, control.breakpoint_numbers())):
            self._explain_miss()
        self._forget_process()

    def _explain_miss(self) -> None:
        for cause in reports.causes_of_miss(self.control, self.awaited):
            note(cause)
        for setting in wrong_settings():
            if not setting.startswith("auto-solib-add"):  # LazyCompilerSymbols changes that one.
                note(f'stopping in kernels needs "set {setting}".')
        if self._saw_binaries:
            note(BINARIES_NOTE)

    def _forget_process(self) -> None:
        self.process.forget()
        self._announcer.last = None
        self._saw_binaries = False
        self.control.restart()
        self.control.breakpoints = {}
