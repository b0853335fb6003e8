"""GDB/MI in a replay: conditions, unavailable values, and the reasons of the stub's own stops."""

from __future__ import annotations

import re

import gdb

from ..core.evaluator import Refusal
from ..core.internal import InternalCommand, define_hook
from ..editors import mi
from ..editors.mi_streams import Forwarding, Request, fields, quote, record
from .stop_commands import for_gdb
from .stops import Stops
from .view import UNCHANGEABLE

_SIGNAL = re.compile(r'reason="signal-received",signal-name="0",signal-meaning="[^"]*"')
_VALUE_REQUESTS = ("var-create", "var-list-children", "var-update", "var-evaluate-expression")


def _insert_breakpoint(request: Request) -> Forwarding | None:
    if "-c" not in request.words:
        return None
    index = request.words.index("-c") + 1
    return mi.with_word(request, index, for_gdb(request.words[index]))


def _set_condition(request: Request) -> Forwarding:
    number, *condition = (it for it in request.words if it != "--force")
    words = [number, for_gdb(" ".join(condition))] if condition else [number]
    return Forwarding(request._replace(words=words).line())


def _refuse_change(_: Request) -> None:
    raise Refusal(UNCHANGEABLE)


def _mark_unavailable(text: str) -> str:
    """gdb gives no text for a variable object that it cannot read."""
    return text.replace(',value=""', ',value="<unavailable>"')


class Requests:
    def __init__(self, requests: mi.Requests, stops: Stops, internal: InternalCommand) -> None:
        self._requests = requests
        self._stops = stops
        self._own = dict(requests.handlers)
        requests.handlers.update(
            {
                "break-insert": _insert_breakpoint,
                "break-condition": _set_condition,
                "var-assign": _refuse_change,
                "data-write-memory-bytes": _refuse_change,
                # An editor names a program, which must not take the skeleton's place.
                "file-exec-and-symbols": lambda it: mi.answer(it, ""),
                **dict.fromkeys(_VALUE_REQUESTS, self._show_values),
            }
        )
        # gdb reports a stop after this hook, and before it tells Python.
        internal.actions["hold-stop"] = lambda _: requests.output.hold()
        define_hook("hook-stop", "hold-stop")
        stops.listeners.append(lambda _: requests.output.release(self._correct_stop))

    def _show_values(self, request: Request) -> Forwarding:
        own = self._own[request.name](request) if request.name in self._own else None
        output = self._requests.output
        output.hold()
        return Forwarding(
            own.line if own else request.line(), lambda: output.release(_mark_unavailable)
        )

    def _correct_stop(self, text: str) -> str:
        halt = self._stops.last_halt
        reason = fields(reason=quote("end-stepping-range"))
        watches = [it for it in gdb.breakpoints() if it.type != gdb.BP_BREAKPOINT and it.enabled]
        if halt.has("write") and watches:
            # Which one it is can be told only if it is the only one.
            which = record(number=watches[0].number, exp=watches[0].expression)
            reason = fields(reason=quote("watchpoint-trigger"))
            reason += f",wpt={which}" if len(watches) == 1 else ""
        text = _SIGNAL.sub(lambda _: reason, text)
        if any(map(halt.has, ("start", "finished", "cut"))):  # GDB 13 gives no reason.
            text = text.replace("*stopped,frame=", '*stopped,reason="no-history",frame=')
        return self._requests.correct_frames(text)
