"""Values of which some bytes are unavailable. gdb itself reads a value whole, or not at all."""

from __future__ import annotations

import contextlib
from itertools import groupby

import gdb

from . import stub

CAUSES = {"u": "unwritten", "r": "racing", "n": "not recorded"}
_RECORDS = (gdb.TYPE_CODE_STRUCT, gdb.TYPE_CODE_UNION)


def states_at(address: int, size: int) -> str:
    """A letter of CAUSES, or "d", for each byte. It ends where the variable or buffer does.
    A capital stands for that one's padding, which gdb can read although it has no value."""
    return stub.ask("states", address, size).text("states")


def cause_in(states: str) -> str | None:
    """No object starts with padding, so one that seems to is seen through a cast."""
    missing = (states[:1].lower() + states[1:]).lstrip("dURN")
    return CAUSES[missing[0]] if missing else None


def seen_as(kind: gdb.Type, states: str) -> str:
    """Without capitals: through a cast, an object's padding may be part of a value."""
    kind = kind.strip_typedefs()
    if states.islower() or not states:
        return states
    if kind.code == gdb.TYPE_CODE_ARRAY:
        size, count = kind.target().sizeof, kind.range()[1] + 1
        parts = [states[at * size : (at + 1) * size] for at in range(count)]
        seen = {it: seen_as(kind.target(), it) for it in set(parts)}
        return "".join(seen[it] for it in parts).ljust(len(states), "d")
    if kind.code not in _RECORDS:
        return states.lower()
    letters = ["d" if it.isupper() else it for it in states]
    for field in kind.fields():
        start, end = field.bitpos // 8, field.bitpos // 8 + field.type.sizeof
        for at, letter in enumerate(seen_as(field.type, states[start:end]), start):
            if letter != "d":
                letters[at] = letter
    return "".join(letters)


def limit_of(setting: str) -> float:
    limit = gdb.parameter(f"print {setting}")
    return limit if isinstance(limit, int) and limit > 0 else float("inf")


class Writer:
    def __init__(self, letter: str) -> None:
        self._letter = letter
        self._room = limit_of("elements")

    def text(self, value: gdb.Value, states: str) -> str:
        cause, kind = cause_in(states), value.type.strip_typedefs()
        if not cause:
            return value.format_string(format=self._letter) if self._letter else str(value)
        if kind.code == gdb.TYPE_CODE_ARRAY and len(set(states)) > 1:
            return "{" + ", ".join(self._elements(value, states)) + "}"
        if kind.code in _RECORDS and len(set(states)) > 1:
            return "{" + ", ".join(self._member(value, it, states) for it in kind.fields()) + "}"
        return f"<unavailable: {cause}>"

    def _member(self, value: gdb.Value, field: gdb.Field, states: str) -> str:
        member, start = value[field], field.bitpos // 8
        text = self.text(member, states[start : start + member.type.sizeof])
        return f"{field.name} = {text}" if field.name else text

    def _elements(self, value: gdb.Value, states: str) -> list[str]:
        kind = value.type.strip_typedefs()
        size, count = kind.target().sizeof, kind.range()[1] + 1
        texts = (self.text(value[at], states[at * size : (at + 1) * size]) for at in range(count))
        shown: list[str] = []
        for text, run in groupby(texts):
            if self._room <= 0:
                return [*shown, "..."]
            length = len(list(run))
            repeats = length > limit_of("repeats")
            shown += [f"{text} <repeats {length} times>"] if repeats else [text] * length
            self._room -= 1 if repeats else length
        return shown


def text_of(value: gdb.Value, letter: str = "") -> str | None:
    """None unless some of its bytes are unavailable. LETTER is a format, as in "print/x"."""
    kind = value.type.strip_typedefs()
    if kind.code == gdb.TYPE_CODE_STRUCT and not kind.sizeof and kind.tag:
        return f"<an opaque {kind.tag}>"
    if not value.is_lazy or value.address is None:
        return None
    states = states_at(int(value.address), kind.sizeof)
    if len(states) == kind.sizeof and cause_in(states := seen_as(kind, states)):
        return Writer(letter).text(value, states)
    with contextlib.suppress(gdb.error):
        value.fetch_lazy()
    return None
