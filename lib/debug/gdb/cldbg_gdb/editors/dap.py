"""gdb's DAP server is written in Python, so its ways of reading a value can be replaced."""

from __future__ import annotations

import importlib
from typing import Any

import gdb

from ..cli import views
from ..core.evaluator import evaluate
from ..core.view import KernelView, selected_scope


def module(name: str) -> Any:
    return importlib.import_module(f"gdb.{name}")


def write_to_console(text: str) -> None:
    """The server keeps to itself what gdb prints while the program runs."""
    module("dap.server").send_event("output", {"category": "console", "output": text})


class Cause:
    """Shows why a variable has no value, and not the characters of that text."""

    def __init__(self, text: str) -> None:
        self._text = text

    def to_string(self) -> str:
        return self._text


def use_view(view: KernelView) -> None:
    requests, scopes, printing = module("dap.evaluate"), module("dap.scopes"), module("printing")
    own_evaluate, own_globals = requests.parse_and_eval, scopes.get_global_scope
    own_visualizer = printing.make_visualizer

    def parse_and_eval(text: str, global_context: bool = False) -> Any:
        scope = selected_scope(view)
        return evaluate(text, scope) if scope else own_evaluate(text, global_context)

    def get_global_scope(frame: Any) -> Any:
        """A kernel's has the markers' own variables, and what the runtime has left of the rest."""
        return None if view.scope(frame.inferior_frame()) else own_globals(frame)

    def make_visualizer(value: gdb.Value) -> Any:
        if not selected_scope(view):
            return own_visualizer(value)
        if value.address is None and str(value.type).startswith("char ["):
            return Cause(value.string())
        visualizer = own_visualizer(value)
        visualizer.to_string = lambda: views.show(value)
        return visualizer

    # The server keeps a scope's values until the program moves, even after an assignment.
    gdb.events.memory_changed.connect(lambda _: scopes.frame_to_scope.clear())
    requests.parse_and_eval = parse_and_eval
    scopes.get_global_scope = get_global_scope
    printing.make_visualizer = make_visualizer
