"""What gdb and the program's environment must be set to, for kernels to stop."""

from __future__ import annotations

import contextlib
import ctypes

import gdb

from ..api import note, output_of
from .evaluator import library

# The layer and the runtimes start compilers and linkers, which gdb must leave alone.
NEEDED_SETTINGS = {
    "follow-fork-mode": "parent",
    "detach-on-fork": "on",
    "follow-exec-mode": "same",
    "non-stop": "off",
    "auto-solib-add": "on",
    "stop-on-solib-events": "0",
    "startup-with-shell": "on",
    "step-mode": "off",
    "scheduler-locking": "replay",
    "multiple-symbols": "all",
    "language": "auto",
}


def value_of(setting: str) -> str:
    value = gdb.parameter(setting)
    if isinstance(value, bool):
        return "on" if value else "off"
    return str(value)


def wrong_settings() -> list[str]:
    """Each as "NAME VALUE", with the value that it needs."""
    return [f"{name} {value}" for name, value in NEEDED_SETTINGS.items() if value_of(name) != value]


def restore_settings() -> None:
    for setting in wrong_settings():
        with contextlib.suppress(gdb.error):  # Some are fixed while a program runs.
            output_of(f"set {setting}")
            note(f'stopping in kernels needs "set {setting}", so it is set.')
    output_of("set breakpoint pending on")
    output_of("set displaced-stepping off")  # See gdb/displaced-avx in docs/known-bugs.md.


def prepare_environment() -> dict[str, str]:
    """Returns what it has set."""
    variables_for = library().cldbg_debug_environment
    variables_for.restype = ctypes.c_char_p
    _, _, layers = output_of("show environment OPENCL_LAYERS").rstrip("\n").partition(" = ")
    return set_environment(variables_for(layers.encode()).decode().splitlines())


def set_environment(assignments: list[str]) -> dict[str, str]:
    """Each is NAME=VALUE, for the program. Returns the same as a dictionary."""
    for assignment in assignments:
        gdb.execute(f"set environment {assignment}")
    return {name: value for name, _, value in (it.partition("=") for it in assignments)}
