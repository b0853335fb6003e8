"""Values of which some bytes are unavailable. gdb itself reads a value whole, or not at all."""

from __future__ import annotations

import contextlib
from itertools import chain, groupby
from typing import NamedTuple, Tuple

import gdb

from ..core.types import element_of, is_array, length_of, target_of
from . import stub

_RECORDS = (gdb.TYPE_CODE_STRUCT, gdb.TYPE_CODE_UNION)


class Byte(NamedTuple):
    cause: str = ""  # Why it has no value: "unwritten", "racing" or "not recorded".
    is_padding: bool = False  # In the object that holds it. gdb can read it all the same.


States = Tuple[Byte, ...]


def states_at(address: int, size: int) -> States:
    """They end where the variable or buffer does."""
    states: list[Byte] = []
    for count, cause, role in stub.ask("states", address, size).all("bytes"):
        states += [Byte(cause, role == "padding")] * int(count)
    return tuple(states)


def known_elements(addresses: range, stride: int) -> list[range]:
    """The numbers of those that have a value in all their bytes."""
    known: list[range] = []
    start = end = 0  # Of the bytes with a value that have been passed last.
    while end < len(addresses):
        for count, cause, role in stub.ask("states", addresses[end], len(addresses) - end).all(
            "bytes"
        ):
            if cause and role != "padding":
                known.append(range(-(-start // stride), end // stride))
                start = end + int(count)
            end += int(count)
    return list(filter(None, [*known, range(-(-start // stride), end // stride)]))


def cause_in(states: States) -> str | None:
    """No object starts with padding, so one that seems to is seen through a cast."""
    causes = (it.cause for at, it in enumerate(states) if at == 0 or not it.is_padding)
    return next(filter(None, causes), None)


def seen_as(kind: gdb.Type, states: States) -> States:
    """With no padding left: through a cast, an object's padding may be part of a value."""
    kind = kind.strip_typedefs()
    if not any(it.is_padding for it in set(states)):
        return states
    if is_array(kind):
        size, count = target_of(kind).sizeof, length_of(kind)
        parts = [states[at * size : (at + 1) * size] for at in range(count)]
        seen = {it: seen_as(target_of(kind), it) for it in set(parts)}
        elements = tuple(chain.from_iterable(seen[it] for it in parts))
        return elements + (Byte(),) * (len(states) - len(elements))
    if kind.code not in _RECORDS:
        return tuple(Byte(it.cause) for it in states)
    merged = [Byte() if it.is_padding else it for it in states]
    for field in kind.fields():
        start, end = field.bitpos // 8, field.bitpos // 8 + field.type.sizeof
        for at, byte in enumerate(seen_as(field.type, states[start:end]), start):
            if byte.cause:
                merged[at] = byte
    return tuple(merged)


def limit_of(setting: str) -> float:
    limit = gdb.parameter(f"print {setting}")
    return limit if isinstance(limit, int) and limit > 0 else float("inf")


class Writer:
    def __init__(self, letter: str) -> None:
        self._letter = letter
        self._room = limit_of("elements")

    def text(self, value: gdb.Value, states: States) -> str:
        cause, kind = cause_in(states), value.type.strip_typedefs()
        if not cause:
            return value.format_string(format=self._letter) if self._letter else str(value)
        if is_array(kind) and len(set(states)) > 1:
            return "{" + ", ".join(self._elements(value, states)) + "}"
        if kind.code in _RECORDS and len(set(states)) > 1:
            return "{" + ", ".join(self._member(value, it, states) for it in kind.fields()) + "}"
        return f"<unavailable: {cause}>"

    def _member(self, value: gdb.Value, field: gdb.Field, states: States) -> str:
        member, start = value[field], field.bitpos // 8
        text = self.text(member, states[start : start + member.type.sizeof])
        return f"{field.name} = {text}" if field.name else text

    def _elements(self, value: gdb.Value, states: States) -> list[str]:
        kind = value.type.strip_typedefs()
        size, count = target_of(kind).sizeof, length_of(kind)
        texts = (
            self.text(element_of(value, at), states[at * size : (at + 1) * size])
            for at in range(count)
        )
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
    if not value.is_lazy or value.address is None or not kind.sizeof:
        return None
    states = states_at(int(value.address), kind.sizeof)
    if len(states) == kind.sizeof and cause_in(states := seen_as(kind, states)):
        return Writer(letter).text(value, states)
    with contextlib.suppress(gdb.error):
        value.fetch_lazy()
    return None
