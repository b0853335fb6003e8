"""GDB/MI in a running program: markers bring about stops of which gdb knows no reason."""

from __future__ import annotations

import re

import gdb

from ..api import output_of
from ..cli.stop_commands import StopCommands
from ..cli.views import show
from ..core.events import Reason, Stop
from ..core.internal import define_hook
from ..core.session import Session
from ..core.watches import Change
from .mi import Requests, answer
from .mi_streams import Forwarding, Request, fields, quote, record

_STOPPED = re.compile(r"^\*stopped.*\n", re.MULTILINE)
_REASONS = {
    Reason.STEP: "end-stepping-range",
    Reason.FINISHED: "end-stepping-range",
    Reason.RETURNED: "function-finished",
    Reason.GOAL: "location-reached",
}


def watch_reason(change: Change) -> str:
    which = record(number=change.watch.number, exp=change.watch.text)
    old, new = None if change.old is None else show(change.old), show(change.new)
    if change.watch.type == gdb.BP_READ_WATCHPOINT:
        reason = quote("read-watchpoint-trigger")
        return fields(reason=reason, hw_rwpt=which, value=record(value=new))
    if change.watch.type == gdb.BP_ACCESS_WATCHPOINT:
        reason = quote("access-watchpoint-trigger")
        return fields(reason=reason, hw_awpt=which, value=record(old=old, new=new))
    return fields(reason=quote("watchpoint-trigger"), wpt=which, value=record(old=old, new=new))


def reason_of(stop: Stop) -> str:
    if stop.changes:
        return watch_reason(stop.changes[0])
    if stop.result:
        text = quote(show(stop.result.value))
        return fields(reason=quote("function-finished"), return_value=text)
    assert stop.arrival
    if stop.arrival.reason is not Reason.BREAKPOINT:
        return fields(reason=quote(_REASONS[stop.arrival.reason]))
    first = stop.arrival.breakpoints[0]
    disposition = quote("del" if first.temporary else "keep")
    return fields(reason=quote("breakpoint-hit"), disp=disposition, bkptno=quote(first.number))


class Stops:
    def __init__(self, session: Session, requests: Requests, commands: StopCommands) -> None:
        self._session = session
        self._requests = requests
        self._commands = commands
        requests.handlers["exec-continue"] = self._continue
        requests.handlers["break-insert"] = self._insert_breakpoint
        requests.handlers["break-condition"] = self._set_condition
        requests.handlers["dprintf-insert"] = self._insert_dprintf
        # gdb reports a stop after this hook, and before it tells Python.
        session.internal.actions["hold-stop"] = self._hold
        define_hook("hook-stop", "hold-stop")
        session.stop_listeners.append(self._on_stop)

    def _continue(self, _: Request) -> None:
        """Of the requests that resume the program, only this one runs no command's hook."""
        self._session.before("continue")

    def _insert_breakpoint(self, request: Request) -> Forwarding | None:
        words = request.words
        place = words[words.index("--source") + 1] + ":1" if "--source" in words else words[-1]
        if "-c" not in words or not self._commands.is_in_kernel(place):
            return None
        return Forwarding(request._replace(words=["--force-condition", *words]).line())

    def _set_condition(self, request: Request) -> Forwarding | None:
        output_of("condition " + " ".join(request.words).replace("--force", "-force", 1))
        return answer(request, "")

    def _insert_dprintf(self, request: Request) -> Forwarding | None:
        words, options = list(request.words), {}
        while words[0].startswith("-"):
            option = words.pop(0)
            options[option] = words.pop(0) if option in ("-c", "-i", "-p") else ""
        place, text, *expressions = words
        if not self._commands.may_be_in_kernel(place):
            return None
        output_of(f"dprintf {place}," + ",".join([quote(text), *expressions]))
        number = max(it.number for it in gdb.breakpoints())
        for option, command in {"-c": "condition", "-i": "ignore", "-d": "disable"}.items():
            if option in options:
                output_of(f"{command} {number} {options[option]}")
        return answer(request, fields(bkpt=record(number=number, type="dprintf", disp="keep")))

    def _hold(self, _: str) -> None:
        if self._session.variables.kernel_frame():
            self._requests.output.hold()

    def _on_stop(self, stop: Stop | None, _: object) -> None:
        self._requests.output.release(
            lambda it: _STOPPED.sub(lambda it: self._record(stop, it[0]), it)
        )

    def _record(self, stop: Stop | None, own: str) -> str:
        if not stop:
            return ""
        if not (stop.arrival or stop.changes or stop.result):
            return self._requests.correct_frames(own)
        frame = gdb.newest_frame()
        place = frame.find_sal()
        symtab = place.symtab
        start = record(addr=f"{int(frame.pc()):#018x}", func=self._session.variables.name_of(frame))
        source = (
            record(file=symtab.filename, fullname=symtab.fullname(), line=place.line)
            if symtab
            else "{}"
        )
        members = [start[1:-1], fields(args=self._requests.arguments_of(frame)), source[1:-1]]
        thread = quote(gdb.selected_thread().global_num)
        whole = "{" + ",".join(filter(None, members)) + "}"
        rest = fields(frame=whole, thread_id=thread, stopped_threads=quote("all"))
        return f"*stopped,{reason_of(stop)},{rest}\n"
