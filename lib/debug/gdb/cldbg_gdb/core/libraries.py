"""Spares gdb the symbols of a runtime's compiler, which take most of its time to start."""

from __future__ import annotations

import re
from typing import Any

import gdb

from ..api import output_of, untyped
from .breakpoints import Hook

_COMPILER = re.compile(r"/lib(LLVM|clang|opencl-clang|common_clang|z3|icu)[^/]*$")
_UNREAD = re.compile(r"^0x\w+ +0x\w+ +No +(.+)$", re.MULTILINE)


def is_layer(objfile: gdb.Objfile) -> bool:
    return (objfile.filename or "").endswith("/cldbg-debug-layer.so")


class LazyCompilerSymbols:
    """gdb can load libraries by a pattern, but cannot leave some out. So this takes over."""

    def __init__(self) -> None:
        self._hook: Hook | None = None
        self._is_active = False
        gdb.events.new_objfile.connect(self._on_new_objfile)
        gdb.events.stop.connect(self._on_stop)
        gdb.events.exited.connect(self._step_back)
        gdb.events.clear_objfiles.connect(self._step_back)

    def _on_new_objfile(self, event: Any) -> None:
        """A runtime can only come after the OpenCL loader."""
        if "/libOpenCL" in (event.new_objfile.filename or "") and gdb.parameter("auto-solib-add"):
            self._hook = self._hook or Hook("_dl_debug_state", self._read_others)
            self._is_active = True
            gdb.execute("set auto-solib-add off")

    def _read_others(self) -> bool:
        unread = _UNREAD.findall(output_of("info sharedlibrary")) if self._is_active else []
        wanted = [re.sub(r"[^\w/-]", ".", it) + "$" for it in unread if not _COMPILER.search(it)]
        if wanted:
            output_of("sharedlibrary " + r"\|".join(wanted))
        return False

    def _on_stop(self, event: Any) -> None:
        """A backtrace of a compiler that has crashed needs them after all."""
        if isinstance(event, untyped.SignalEvent) and event.stop_signal == "SIGABRT":
            output_of("sharedlibrary")

    def _step_back(self, _: object) -> None:
        if self._is_active:
            self._is_active = False
            gdb.execute("set auto-solib-add on")
