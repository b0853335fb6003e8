"""What differs between runtimes, from the table in lib/host/profile.c.

A runtime is named as the layer names it: "pocl 3.1".
"""

from __future__ import annotations

from pathlib import Path

_facts: dict[tuple[str, str], str] = {}


def load(file: Path) -> None:
    for line in file.read_text(encoding="utf-8").splitlines():
        name, key, value = line.split(" ", 2)
        _facts[name, key] = value


def _fact(runtime: str, key: str) -> str:
    return _facts.get((runtime.partition(" ")[0], key), "")


def always_optimises(runtime: str) -> bool:
    first = int(_fact(runtime, "optimises_from") or 0)
    major = runtime.partition(" ")[2].partition(".")[0]
    return first > 0 and major.isdigit() and int(major) >= first


def caveat(runtime: str) -> str:
    """What is known to go wrong in a kernel without markers."""
    if always_optimises(runtime):
        return _fact(runtime, "optimising_caveat").replace("VERSION", runtime.partition(" ")[2])
    return _fact(runtime, "caveat") or "this runtime's variables have not been checked."
