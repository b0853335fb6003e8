"""DAP in a running program: markers bring about stops of which gdb knows no reason."""

from __future__ import annotations

import re
from functools import partial
from typing import Any, Callable

import gdb

from ..api import untyped
from ..cli.stop_commands import StopCommands
from ..cli.views import show
from ..core.breakpoints import Speaker, force_condition
from ..core.evaluator import evaluate
from ..core.events import Reason, Stop
from ..core.session import Session
from ..core.view import KernelView, selected_scope
from .dap import module, write_to_console


class KernelBreakpoint(gdb.Breakpoint):
    """gdb would refuse a condition that it cannot evaluate itself."""

    def __setattr__(self, name: str, value: Any) -> None:
        if name == "condition":
            force_condition(self, value or "")
        else:
            super().__setattr__(name, value)


class Logpoint(KernelBreakpoint, Speaker):
    def __init__(self, view: KernelView, message: str, place: dict[str, Any]) -> None:
        super().__init__(**place)
        self._view = view
        self._message = message

    def _value(self, found: re.Match[str]) -> str:
        scope = selected_scope(self._view)
        try:
            return show(evaluate(found[1], scope) if scope else gdb.parse_and_eval(found[1]))
        except (gdb.error, gdb.GdbError) as failure:
            return f"<{failure}>"

    def speak(self) -> None:
        write_to_console(re.sub("{(.*?)}", self._value, self._message) + "\n")


def hide_own_breakpoints() -> None:
    """An editor would list the hidden ones, and redraw the user's whenever markers take over."""
    breakpoints = module("dap.breakpoint")
    told: dict[int, object] = {}

    def tell(own: Callable[[gdb.Breakpoint], None], breakpoint: gdb.Breakpoint) -> None:
        if not breakpoint.visible:
            return
        news = (own, breakpoints._breakpoint_descriptor(breakpoint))
        if told.get(breakpoint.number) != news:
            told[breakpoint.number] = news
            own(breakpoint)

    for change in ("created", "modified", "deleted"):
        event = getattr(gdb.events, f"breakpoint_{change}")
        handler = getattr(breakpoints, f"_bp_{change}")
        event.disconnect(handler)
        event.connect(partial(tell, handler))


def send_stopped(reason: str, **details: object) -> None:
    module("dap.events").inferior_running = False
    thread = gdb.selected_thread().global_num
    body = {"reason": reason, "threadId": thread, "allThreadsStopped": True, **details}
    module("dap.server").send_event("stopped", body)


class Stops:
    def __init__(self, session: Session, view: KernelView, commands: StopCommands) -> None:
        self._session = session
        self._view = view
        self._commands = commands
        breakpoints, stepping = module("dap.breakpoint"), module("dap.next")
        requests = module("dap.server")._commands
        self._own_breakpoint = breakpoints._set_one_breakpoint
        breakpoints._set_one_breakpoint = self._breakpoint
        hide_own_breakpoints()
        self._own_resume = stepping.exec_and_expect_stop
        stepping.exec_and_expect_stop = self._resume
        self._own_launch, requests["launch"] = requests["launch"], self._launch
        gdb.events.stop.disconnect(module("dap.events")._on_stop)
        session.stop_listeners.append(self._on_stop)

    def _launch(self, **settings: Any) -> Any:
        """gdb would drop the arguments that "cldbg debug" gave it, and the layer's environment."""
        in_gdb = module("dap.server").send_gdb_with_response
        if "program" not in settings and "args" not in settings:
            settings["args"] = in_gdb(lambda: untyped.selected_inferior().arguments) or ()
        if settings.get("env") is not None:
            settings["env"] = {**settings["env"], **self._session.environment}
        return self._own_launch(**settings)

    def _breakpoint(self, logMessage: str | None = None, **place: Any) -> Any:
        text = place.get("function") or f"{place.get('source')}:{place.get('line')}"
        if "spec" in place or not self._commands.may_be_in_kernel(text):
            return self._own_breakpoint(logMessage=logMessage, **place)
        if logMessage is None:
            return KernelBreakpoint(**place)
        return Logpoint(self._view, logMessage, place)

    def _resume(self, command: str) -> None:
        """The editor has been told that the step began, and would wait for its end."""
        try:
            self._own_resume(command)
        except module("dap.startup").DAPException as failure:
            if not self._view.work_item():
                raise
            send_stopped("step", description=str(failure))

    def _on_stop(self, stop: Stop | None, event: Any) -> None:
        if not stop:
            module("dap.events")._suppress_cont = True
            return
        if stop.result and isinstance(stop.result.value, gdb.Value):
            module("dap.scopes").set_finish_value(stop.result.value)
        where = f"Work-item {stop.work_item}"
        if stop.changes:
            send_stopped(
                "data breakpoint", hitBreakpointIds=[it.watch.number for it in stop.changes]
            )
        elif not stop.arrival:
            module("dap.events")._on_stop(event)
        elif stop.arrival.reason is Reason.BREAKPOINT:
            numbers = [it.number for it in stop.arrival.breakpoints]
            send_stopped("breakpoint", description=where, hitBreakpointIds=numbers)
        elif stop.arrival.reason is Reason.FINISHED:
            send_stopped("step", description=f"{where} has finished")
        else:
            send_stopped(
                "goto" if stop.arrival.reason is Reason.GOAL else "step", description=where
            )
