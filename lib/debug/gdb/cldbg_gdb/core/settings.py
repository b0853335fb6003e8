"""What gdb and the program's environment must be set to, for kernels to stop."""

from __future__ import annotations

import contextlib
import os
from pathlib import Path

import gdb

from ..api import note, output_of
from . import runtime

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
CACHES_OFF = Path(__file__).parents[4] / "observe/layer/caches-off.txt"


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


def prepare_environment(layer: Path) -> dict[str, str]:
    """lib/observe/layer/guest.cpp does the same for "cldbg capture". Returns what it has set."""
    _, _, earlier = output_of("show environment OPENCL_LAYERS").rstrip("\n").partition(" = ")
    layers = ":".join(dict.fromkeys(filter(None, [*earlier.split(":"), str(layer)])))
    assignments = [f"OPENCL_LAYERS={layers}", f"CLDBG_LAYERS={layers}"]
    if library_path := os.environ.get("LD_LIBRARY_PATH"):
        assignments.append(f"CLDBG_LIBRARY_PATH={library_path}")
    assignments += runtime.serial_environment()
    assignments += [it for it in CACHES_OFF.read_text().splitlines() if not it.startswith("#")]
    return set_environment(assignments)


def set_environment(assignments: list[str]) -> dict[str, str]:
    """Each is NAME=VALUE, for the program. Returns the same as a dictionary."""
    for assignment in assignments:
        gdb.execute(f"set environment {assignment}")
    return {name: value for name, _, value in (it.partition("=") for it in assignments)}
