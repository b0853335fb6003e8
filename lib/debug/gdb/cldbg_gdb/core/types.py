"""Between gdb's types and values and those of OpenCL C."""

from __future__ import annotations

import contextlib
import re
import struct
from typing import Any

import gdb

from .scope import Refusal
from .variables import names_type

# The format for Python's struct, and the spelling in C.
SCALARS = {
    "bool": ("?", "_Bool"),
    "char": ("b", "signed char"),
    "uchar": ("B", "unsigned char"),
    "short": ("h", "short"),
    "ushort": ("H", "unsigned short"),
    "int": ("i", "int"),
    "uint": ("I", "unsigned int"),
    "long": ("q", "long"),
    "ulong": ("Q", "unsigned long"),
    "half": ("e", "_Float16"),
    "float": ("f", "float"),
    "double": ("d", "double"),
}
_TAGGED = {"struct": gdb.TYPE_CODE_STRUCT, "union": gdb.TYPE_CODE_UNION, "enum": gdb.TYPE_CODE_ENUM}
_INTEGERS = {1: "char", 2: "short", 4: "int", 8: "long"}
_FLOATS = {2: "half", 4: "float", 8: "double"}
_NUMBER = re.compile(f"({'|'.join(SCALARS)})(2|3|4|8|16|)")
_SELECTORS = re.compile(f"({'|'.join(SCALARS)})(2|3|4|8|16)_selectors")


def is_skeletons_vector(kind: gdb.Type) -> bool:
    """It is a struct whose first members are the lanes. lib/debug/skeleton/types.hpp says why."""
    kind = kind.strip_typedefs()
    return kind.code == gdb.TYPE_CODE_STRUCT and bool(_SELECTORS.fullmatch(kind.tag or ""))


def is_array(kind: gdb.Type) -> bool:
    """Or a vector."""
    return kind.strip_typedefs().code == gdb.TYPE_CODE_ARRAY or is_skeletons_vector(kind)


def length_of(array: gdb.Type) -> int:
    array = array.strip_typedefs()
    if found := _SELECTORS.fullmatch(array.tag or ""):
        return int(found[2])
    first, last = array.range()
    return last - first + 1


def target_of(kind: gdb.Type) -> gdb.Type:
    """What it points to, or its element."""
    kind = kind.strip_typedefs()
    return kind.fields()[0].type if is_skeletons_vector(kind) else kind.target()


def element_of(array: gdb.Value, index: int) -> gdb.Value:
    kind = array.type.strip_typedefs()
    return array[kind.fields()[index] if is_skeletons_vector(kind) else index]


def scalar_name(kind: gdb.Type) -> str:
    """Empty unless it is a scalar type of OpenCL C, or an enum."""
    kind = kind.strip_typedefs()
    if kind.code == gdb.TYPE_CODE_FLT:
        return _FLOATS.get(kind.sizeof, "")
    if kind.code == gdb.TYPE_CODE_BOOL and kind.sizeof == 1:
        return "bool"
    name = _INTEGERS.get(kind.sizeof)
    if name and kind.code in (gdb.TYPE_CODE_BOOL, gdb.TYPE_CODE_FLAGS):
        return "u" + name
    if name and kind.code in (gdb.TYPE_CODE_INT, gdb.TYPE_CODE_CHAR, gdb.TYPE_CODE_ENUM):
        return name if int(gdb.Value(-1).cast(kind)) < 0 else "u" + name
    return ""


def number_name(kind: gdb.Type) -> str:
    """The same for vectors too: "uchar4"."""
    kind = kind.strip_typedefs()
    if is_skeletons_vector(kind):
        return (kind.tag or "").rpartition("_")[0]
    if kind.code != gdb.TYPE_CODE_ARRAY:
        return scalar_name(kind)
    # Only gdb's own vector types have names. Python is not told which others are vectors.
    element = scalar_name(kind.target())
    is_vector = element and (kind.name or "vector_size" in str(kind))
    return (
        f"{element}{length_of(kind)}" if is_vector and length_of(kind) in (2, 3, 4, 8, 16) else ""
    )


def _number_type(scalar: str, width: str, block: gdb.Block) -> gdb.Type:
    """The program's or gdb's type of that name, or else one with the same layout."""
    for spelling in [scalar + width] if width else [scalar, SCALARS[scalar][1]]:
        with contextlib.suppress(gdb.error):
            kind = gdb.lookup_type(spelling, block.static_block or block)
            if number_name(kind) == scalar + width:
                return kind
    if not width:
        raise Refusal(f"This gdb has no type {scalar}.")
    return _number_type(scalar, "", block).vector(int(width) - 1)


def named_type(name: str, block: gdb.Block) -> gdb.Type:
    """gdb.lookup_type heeds no block for a tag."""
    keyword, _, tag = name.partition(" ")
    code = _TAGGED.get(keyword)
    domain = gdb.SYMBOL_STRUCT_DOMAIN if code else gdb.SYMBOL_VAR_DOMAIN
    symbol = gdb.lookup_symbol(tag if code else name, block, domain)[0]
    kind = symbol.type if symbol and names_type(symbol) else None
    if code and kind and kind.code != code:
        raise Refusal(f"Here, {tag} is the tag of a {kind}.")
    return kind or gdb.lookup_type(name, block)


def find_type(spelling: str, block: gdb.Block) -> gdb.Type:
    """A name, and then "*" and "[N]" in the order in which they apply to it."""
    name, *suffixes = re.split(r" (?=[*[])", spelling)
    number = _NUMBER.fullmatch(name)
    kind = _number_type(number[1], number[2], block) if number else named_type(name, block)
    for suffix in suffixes:
        if suffix == "*":
            kind = kind.pointer()
        elif re.fullmatch(r"\[[1-9]\d{0,8}]", suffix):
            kind = kind.array(int(suffix[1:-1]) - 1)
        else:
            raise Refusal(f"{suffix} is not the length of an array.")
    return kind


def from_bytes(content: bytes, kind: gdb.Type) -> gdb.Value:
    make: Any = gdb.Value  # The type stubs lack this form.
    value: gdb.Value = make(content.ljust(kind.sizeof, b"\0"), kind)
    return value


def detached(value: gdb.Value) -> gdb.Value:
    """gdb would read the elements of an array in the history from memory again."""
    gdb.set_convenience_variable("_cldbg_copy", value)
    return gdb.parse_and_eval("$_cldbg_copy")


def to_bytes(value: gdb.Value) -> bytes:
    """Of a pointer, a scalar or a vector."""
    kind = value.type.strip_typedefs()
    if kind.code == gdb.TYPE_CODE_PTR:
        return struct.pack("P", int(value))
    if is_array(kind):
        copy = detached(value)
        return b"".join(to_bytes(element_of(copy, lane)) for lane in range(length_of(kind)))
    number = float(value) if kind.code == gdb.TYPE_CODE_FLT else int(value)
    return struct.pack("=" + SCALARS[scalar_name(kind)][0], number)
