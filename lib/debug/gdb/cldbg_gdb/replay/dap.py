"""What gdb's DAP server lacks for a replay: opening a recording, and going backwards."""

from __future__ import annotations

from functools import partial
from typing import Any

import gdb

from ..editors.dap import module
from . import stub
from .startup import Startup
from .stop_commands import for_gdb
from .stops import Stops
from .view import UNCHANGEABLE


class TestedBreakpoint(gdb.Breakpoint):
    def __setattr__(self, name: str, value: Any) -> None:
        super().__setattr__(name, for_gdb(value) if name == "condition" and value else value)


def _open(startup: Startup, settings: dict[str, Any]) -> None:
    try:
        if not startup.is_open():
            if "program" not in settings:
                raise gdb.GdbError('Name the recording as "program" in the launch configuration.')
            startup.open(settings["program"])
        if "workItem" in settings:
            startup.choose(str(settings["workItem"]))
        if settings.get("stopOnEntry") or settings.get("stopAtBeginningOfMainSubprogram"):
            stub.ask("stop-at-opening")
    except (gdb.error, gdb.GdbError) as failure:
        raise module("dap.startup").DAPException(str(failure)) from None


def _report_stop(stops: Stops, event: Any) -> None:
    """The stub makes these stops by itself, and gdb knows no reason for them."""
    events = module("dap.events")
    if stops.last_halt.has("opening"):
        events.expect_stop("entry")
    elif stops.last_halt.has("write"):
        events.expect_stop("data breakpoint")
    elif any(map(stops.last_halt.has, ("start", "finished", "cut"))):
        events.expect_stop("step")
    events._on_stop(event)


def install(startup: Startup, stops: Stops) -> None:
    server, events, breakpoints = map(module, ("dap.server", "dap.events", "dap.breakpoint"))
    own_launch, own_breakpoint = server._commands["launch"], breakpoints._set_one_breakpoint

    def launch(**settings: Any) -> Any:
        server.send_gdb_with_response(partial(_open, startup, settings))
        return own_launch()

    def set_breakpoint(logMessage: str | None = None, **place: Any) -> Any:
        if logMessage is None:
            return TestedBreakpoint(**place)
        return own_breakpoint(logMessage=logMessage, **place)

    def step_back(**settings: Any) -> None:
        is_fine = settings.get("granularity") == "instruction"
        events.exec_and_expect_stop("reverse-nexti" if is_fine else "reverse-next")

    def reverse_continue(**settings: Any) -> None:
        events.exec_and_expect_stop("reverse-continue")

    def refuse_change(**settings: Any) -> None:
        raise module("dap.startup").DAPException(UNCHANGEABLE)

    server._commands.update(launch=launch, attach=launch)
    server._commands.update(
        dict.fromkeys(("setVariable", "setExpression", "writeMemory"), refuse_change)
    )
    breakpoints._set_one_breakpoint = set_breakpoint
    server.capability("supportsStepBack")(step_back)
    server.request("stepBack", response=False)(step_back)
    server.request("reverseContinue", response=False)(reverse_continue)
    gdb.events.stop.disconnect(events._on_stop)
    stops.listeners.append(partial(_report_stop, stops))
