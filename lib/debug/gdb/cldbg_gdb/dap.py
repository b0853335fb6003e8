"""What gdb's DAP server lacks for kernels. Breakpoints, steps and variables are its own.

The server has no documented way to extend it, so this replaces some of its inner functions, in the
versions of gdb that are known to have them. In any other, expressions are gdb's C.
"""

from __future__ import annotations

import importlib
import re
from functools import partial
from typing import Any, Callable, Iterator

import gdb

from .api import say, untyped
from .cli.frames import KernelFrame
from .cli.views import show
from .core.arguments import Buffer
from .core.evaluator import evaluate, holds
from .core.view import KernelView, selected_scope

KNOWN_VERSIONS = range(15, 19)


def module(name: str) -> Any:
    return importlib.import_module(f"gdb.{name}")


def version() -> int:
    return int(gdb.convenience_variable("_gdb_major") or 0)


class Logpoint(gdb.Breakpoint):
    """gdb allows no condition on a breakpoint that has a stop() method, so stop() tests it."""

    def __init__(self, view: KernelView, message: str, place: dict[str, Any]) -> None:
        super().__init__(**place)
        self._view = view
        self._message = message
        self._test = ""

    def __setattr__(self, name: str, value: Any) -> None:
        super().__setattr__("_test" if name == "condition" else name, value)

    def _value(self, text: str) -> gdb.Value:
        scope = selected_scope(self._view)
        return evaluate(text, scope) if scope else gdb.parse_and_eval(text)

    def _text(self, found: re.Match[str]) -> str:
        try:
            return show(self._value(found[1]))
        except (gdb.error, gdb.GdbError) as failure:
            return f"<{failure}>"

    def stop(self) -> bool:
        scope = selected_scope(self._view)
        if not self._test or (holds(self._test, scope) if scope else self._value(self._test)):
            say(re.sub("{(.*?)}", self._text, self._message) + "\n")
        return False


class Expandable:
    """A compound with its whole text as its summary, and with parts that gdb can read."""

    def __init__(self, value: gdb.Value, own: Any) -> None:
        self._value = value
        self._own = own

    def to_string(self) -> str:
        return show(self._value)

    def display_hint(self) -> str | None:
        return self._own.display_hint() if hasattr(self._own, "display_hint") else None

    def children(self) -> list[tuple[str, Any]]:
        return [
            (name, KernelFrame.readable(it) if isinstance(it, gdb.Value) else it)
            for name, it in self._own.children()
        ]


def _buffer_printer(view: KernelView, pointer: gdb.Value) -> Any:
    """A pointer into a buffer expands to the elements from there on. An editor asks page by page."""
    target, address = pointer.type.strip_typedefs().target(), int(pointer)
    buffers = [it for it in view.arguments() if isinstance(it, Buffer) and it.size]
    ends = [
        it.address + it.size for it in buffers if it.size and 0 <= address - it.address < it.size
    ]
    if not ends or target.strip_typedefs().code == gdb.TYPE_CODE_VOID or not target.sizeof:
        return None

    class Elements(untyped.ValuePrinter):  # type: ignore[misc]
        def to_string(self) -> str:
            return f"{address:#x}"

        def display_hint(self) -> str:
            return "array"

        def num_children(self) -> int:
            return (max(ends) - address) // target.sizeof

        def child(self, at: int) -> tuple[str, gdb.Value]:
            return f"[{at}]", KernelFrame.readable(pointer[at])

        def children(self) -> Iterator[tuple[str, gdb.Value]]:
            return map(self.child, range(self.num_children()))

    return Elements()


def _use_evaluator(view: KernelView) -> None:
    requests, printing = module("dap.evaluate"), module("printing")
    own_evaluate, own_visualizer = requests.parse_and_eval, printing.make_visualizer

    def parse_and_eval(text: str, global_context: bool = False) -> Any:
        scope = selected_scope(view)
        if not scope:
            return own_evaluate(text, global_context)
        return KernelFrame.readable(evaluate(text, scope))

    def make_visualizer(value: gdb.Value) -> Any:
        own = own_visualizer(value)
        if not view.work_item() or not selected_scope(view):
            return own
        if value.type.strip_typedefs().code == gdb.TYPE_CODE_PTR:
            return own if value.is_optimized_out else _buffer_printer(view, value) or own
        return Expandable(value, own) if hasattr(own, "children") else own

    # The server keeps a scope's values until the program moves, even after an assignment.
    gdb.events.memory_changed.connect(lambda _: module("dap.scopes").frame_to_scope.clear())
    requests.parse_and_eval = parse_and_eval
    printing.make_visualizer = make_visualizer
    KernelFrame.keeps_compounds = True


def _adapt_breakpoints(view: KernelView) -> None:
    breakpoints = module("dap.breakpoint")
    own_breakpoint = breakpoints._set_one_breakpoint

    def set_breakpoint(logMessage: str | None = None, **place: Any) -> Any:
        if logMessage is None:
            return own_breakpoint(**place)
        return Logpoint(view, logMessage, place)

    def tell_if_visible(tell: Callable[[gdb.Breakpoint], None], breakpoint: gdb.Breakpoint) -> None:
        if breakpoint.visible:
            tell(breakpoint)

    breakpoints._set_one_breakpoint = set_breakpoint
    for change in ("created", "modified", "deleted"):
        event, handler = (
            getattr(gdb.events, f"breakpoint_{change}"),
            getattr(breakpoints, f"_bp_{change}"),
        )
        event.disconnect(handler)
        event.connect(partial(tell_if_visible, handler))


def _describe_stops(view: KernelView, reason: Callable[[], str]) -> None:
    events, stepping = module("dap.events"), module("dap.next")
    sender = "send_event_maybe_later" if hasattr(events, "send_event_maybe_later") else "send_event"
    own_send, own_resume = getattr(events, sender), stepping.exec_and_expect_stop

    def send_event(event: str, body: dict[str, Any] | None = None) -> None:
        if event == "stopped" and body and (work_item := view.work_item()):
            body.update(description=f"Work-item {work_item}", reason=reason() or body["reason"])
            body["hitBreakpointIds"] = [it for it in body.get("hitBreakpointIds", []) if it > 0]
        own_send(event, body)

    def resume(command: str, *more: Any, **named: Any) -> None:
        """The editor has been told that the step began, and would wait for its end."""
        try:
            own_resume(command, *more, **named)
        except module("dap.startup").DAPException as failure:
            if not view.work_item():
                raise
            thread = gdb.selected_thread().global_num
            own_send("stopped", {"reason": "step", "threadId": thread, "description": str(failure)})

    setattr(events, sender, send_event)
    stepping.exec_and_expect_stop = resume
    # The extension must have seen a stop before the server reports it.
    gdb.events.stop.disconnect(events._on_stop)
    gdb.events.stop.connect(events._on_stop)


def _launch_after_configuration() -> None:
    """GDB 15 would run the program before an editor has set its breakpoints."""
    commands = module("dap.server")._commands
    own_launch = commands["launch"]
    received: dict[str, dict[str, Any]] = {}

    def receive(request: str, /, **settings: Any) -> None:
        received[request] = settings
        if len(received) == 2:
            own_launch(**received.pop("launch"))

    commands.update({it: partial(receive, it) for it in ("launch", "configurationDone")})


def install(view: KernelView, reason: Callable[[], str]) -> None:
    """REASON gives DAP's word for the last stop, where gdb knows none."""
    if version() not in KNOWN_VERSIONS:
        gdb.events.new_thread.connect(_say_unknown)
        return
    _use_evaluator(view)
    _adapt_breakpoints(view)
    _describe_stops(view, reason)
    if version() == 15:
        _launch_after_configuration()


def _say_unknown(_: object) -> None:
    gdb.events.new_thread.disconnect(_say_unknown)
    say(
        f"cldbg: only GDB {KNOWN_VERSIONS[0]} to {KNOWN_VERSIONS[-1]} give an editor's expressions "
        "all of OpenCL C, and step back in a replay. Here they are C.\n"
    )
