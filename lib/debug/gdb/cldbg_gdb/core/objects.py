"""The objects that the evaluator holds: finding their parts, and moving their bytes."""

from __future__ import annotations

import struct
from dataclasses import dataclass, replace

import gdb

from .scope import Access, Refusal, Scope
from .types import (
    detached,
    element_of,
    is_array,
    is_skeletons_vector,
    length_of,
    number_name,
    target_of,
    to_bytes,
)

ADDRESSES = range(1 << (8 * struct.calcsize("P")))
_COMPOUNDS = (gdb.TYPE_CODE_ARRAY, gdb.TYPE_CODE_STRUCT, gdb.TYPE_CODE_UNION)


@dataclass
class Held:
    """An object in memory, a value that is not, or only a type."""

    type: gdb.Type
    address: int | None = None
    content: gdb.Value | None = None
    spelling: str = ""  # By which gdb can assign to what is not in memory.
    # These two go with a pointer as with what it points to.
    origin: int | None = None  # The pointer in the program from which it was reached.
    limits: range = ADDRESSES  # Of the arrays that it is part of.

    @staticmethod
    def of(value: gdb.Value, spelling: str = "") -> Held:
        if value.type.strip_typedefs().code in (gdb.TYPE_CODE_REF, gdb.TYPE_CODE_RVALUE_REF):
            value = value.referenced_value()
        address = value.address if value.is_lazy else None
        if address is None:
            return Held(value.type, content=value, spelling=spelling)
        return Held(value.type, int(address))

    @property
    def code(self) -> int:
        return gdb.TYPE_CODE_ARRAY if is_array(self.type) else self.type.strip_typedefs().code

    @property
    def target(self) -> gdb.Type:
        return target_of(self.type)

    @property
    def takes_any_type(self) -> bool:
        """Whether it is a whole convenience variable."""
        return self.spelling.startswith("$") and self.spelling[1:].isidentifier()

    def value(self) -> gdb.Value:
        if self.content is not None:
            return self.content
        return pointer_value(self.address or 0, self.type.pointer()).dereference()


def pointer_value(address: int, kind: gdb.Type) -> gdb.Value:
    return gdb.Value(address % ADDRESSES.stop).cast(kind)


def _plain(kind: gdb.Type) -> gdb.Type:
    return kind.strip_typedefs().unqualified()


class Memory:
    def __init__(self, scope: Scope) -> None:
        self._scope = scope

    def check(self, held: Held, access: Access) -> None:
        if held.address is None:
            return
        size = held.type.sizeof
        if held.address < held.limits.start or held.address + size > held.limits.stop:
            raise Refusal("The result is undefined: an index lies outside its array.")
        self._scope.check_access(held.origin, held.address, size, access)

    def read(self, held: Held) -> bytes:
        if held.address is None:
            return to_bytes(held.value())
        self.check(held, Access.READ)
        return bytes(gdb.selected_inferior().read_memory(held.address, held.type.sizeof))

    def fetch(self, held: Held) -> gdb.Value:
        self.check(held, Access.READ)
        value = held.value()
        value.fetch_lazy()
        return value

    def write(self, held: Held, source: Held) -> None:
        self.check(held, Access.WRITE)
        if held.address is None and not held.spelling:
            raise Refusal("What is assigned to is not an lvalue.")
        # gdb would copy the bytes of anything that has the same size.
        is_compound = held.code in _COMPOUNDS and not number_name(held.type)
        if is_compound and not held.takes_any_type and _plain(held.type) != _plain(source.type):
            raise Refusal(f"A {source.type} cannot be assigned to a {held.type}.")
        gdb.set_convenience_variable("_cldbg_source", self.fetch(source))
        if held.address is not None:
            gdb.set_convenience_variable("_cldbg_target", held.value().address)
        gdb.parse_and_eval(f"{held.spelling or '*$_cldbg_target'} = $_cldbg_source")

    def pointed_to(self, pointer: Held, elements: int) -> Held:
        """A pointer in memory has the limits of where it lies, and not of what it points to."""
        start = struct.unpack("P", self.read(pointer))[0]
        address = (start + elements * pointer.target.sizeof) % ADDRESSES.stop
        if pointer.address is not None or (pointer.origin is None and pointer.limits == ADDRESSES):
            return Held(pointer.target, address, origin=start)
        return Held(pointer.target, address, origin=pointer.origin, limits=pointer.limits)

    def element(self, whole: Held, index: int) -> Held:
        if whole.code == gdb.TYPE_CODE_PTR:
            if whole.target.strip_typedefs().code == gdb.TYPE_CODE_VOID:
                raise Refusal("A pointer to void cannot be followed; cast it first.")
            return self.pointed_to(whole, index)
        if whole.address is None:
            return element_of_value(whole, index)
        limits = whole.limits
        if whole.type.sizeof:
            end = whole.address + whole.type.sizeof
            limits = range(max(limits.start, whole.address), min(limits.stop, end))
        address = (whole.address + index * whole.target.sizeof) % ADDRESSES.stop
        return replace(whole, type=whole.target, address=address, limits=limits)


def element_of_value(whole: Held, index: int) -> Held:
    if not 0 <= index < length_of(whole.type):
        raise Refusal("The result is undefined: an index lies outside its array.")
    selector = f".s{index:x}" if is_skeletons_vector(whole.type) else f"[{index}]"
    content = element_of(detached(whole.value()), index)
    return Held(
        whole.target, content=content, spelling=whole.spelling and whole.spelling + selector
    )


def member_of(record: Held, name: str) -> Held:
    member = record.value()[name]
    if record.address is None:
        return Held(
            member.type, content=member, spelling=record.spelling and f"{record.spelling}.{name}"
        )
    return replace(record, type=member.type, address=int(member.address))


def address_of(held: Held) -> Held:
    if held.address is None:
        raise Refusal("Attempt to take address of value not located in memory.")
    kind = held.type.pointer()
    return replace(held, type=kind, address=None, content=pointer_value(held.address, kind))


def describe(held: Held) -> str:
    """As lib/opencl/clc/debuggee.cpp reads it."""
    kinds = {
        gdb.TYPE_CODE_PTR: "pointer",
        gdb.TYPE_CODE_ARRAY: "array",
        gdb.TYPE_CODE_STRUCT: "record",
        gdb.TYPE_CODE_UNION: "record",
    }
    kind = number_name(held.type) or kinds.get(held.code, "other")
    stride = held.target.sizeof if kind in ("pointer", "array") else 0
    is_signed_char = kind == "char" and held.type.strip_typedefs().name == "signed char"
    return f"{kind} {held.type.sizeof} {stride} {is_signed_char:d} {held.takes_any_type:d}"
