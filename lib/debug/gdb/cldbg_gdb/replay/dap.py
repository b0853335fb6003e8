"""What gdb's DAP server lacks for a replay: opening a recording, and going backwards."""

from __future__ import annotations

from functools import partial
from typing import Any

import gdb

from .. import dap
from ..dap import module
from . import stub
from .startup import Startup
from .stops import Stops
from .view import UNCHANGEABLE, ReplayView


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


def _reason(stops: Stops) -> str:
    """The stub makes these stops by itself, and gdb knows no reason for them."""
    reasons = {
        "opening": "entry",
        "write": "data breakpoint",
        "start": "step",
        "finished": "step",
        "cut": "step",
    }
    return next((reason for halt, reason in reasons.items() if stops.last_halt.has(halt)), "")


def install(view: ReplayView, startup: Startup, stops: Stops) -> None:
    dap.install(view, partial(_reason, stops))
    if dap.version() not in dap.KNOWN_VERSIONS:
        return
    server, events = module("dap.server"), module("dap.events")
    own_launch = server._commands["launch"]

    def launch(**settings: Any) -> Any:
        server.send_gdb_with_response(partial(_open, startup, settings))
        return own_launch()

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
    server.capability("supportsStepBack")(step_back)
    server.request("stepBack", response=False)(step_back)
    server.request("reverseContinue", response=False)(reverse_continue)
