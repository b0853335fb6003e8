"""A frame's variables, as its debug information has them."""

from __future__ import annotations

from typing import Iterator, NamedTuple

import gdb

from ..api import SKELETON_PRODUCER, is_in_skeleton, symbols_in


class Unavailable(gdb.GdbError):
    def __init__(self, name: str, cause: str) -> None:
        super().__init__(f'"{name}" is {cause}.')
        self.cause = cause


class Reading(NamedTuple):
    """A variable's value, or why it has none."""

    name: str
    value: gdb.Value | Unavailable | gdb.error


def is_stand_in(symbol: gdb.Symbol) -> bool:
    """A skeleton has one for each variable outside its scope, and for some typedefs."""
    has_no_place = symbol.addr_class == gdb.SYMBOL_LOC_OPTIMIZED_OUT
    return has_no_place and symbol.symtab.producer == SKELETON_PRODUCER


def names_type(symbol: gdb.Symbol) -> bool:
    """lib/debug/skeleton/macros.hpp says why a typedef may have a stand-in."""
    is_own_type = symbol.type and symbol.type.code == gdb.TYPE_CODE_TYPEDEF
    if is_own_type and is_stand_in(symbol):
        return str(symbol.type) == symbol.name
    return symbol.addr_class == gdb.SYMBOL_LOC_TYPEDEF


def own_symbols(frame: gdb.Frame) -> list[gdb.Symbol]:
    """Innermost block first, and each block's in the order of the source."""
    blocks = []
    try:
        block: gdb.Block | None = frame.block()
    except RuntimeError:
        return []
    while block and not block.is_static and not block.is_global:
        blocks.append(block)
        block = None if block.function else block.superblock
    # A skeleton has a block for each variable, and those of one block of the source end together.
    if is_in_skeleton(int(frame.pc())):
        blocks.reverse()
        blocks.sort(key=lambda it: it.end)
    symbols = (
        symbol for block in blocks for symbol in symbols_in(block) if not is_stand_in(symbol)
    )
    return [it for it in symbols if it.is_argument or it.is_variable or it.is_constant]


def read_all(frame: gdb.Frame, parameters: bool) -> Iterator[Reading]:
    """The frame's parameters, or else its locals."""
    is_kernels = is_in_skeleton(int(frame.pc()))
    for symbol in own_symbols(frame):
        if symbol.is_argument != parameters or symbol.name.startswith(("__ocl_dbg_", ".")):
            continue
        try:
            value = symbol.value(frame)
        except gdb.error as failure:
            yield Reading(symbol.name, failure)
            continue
        # In a skeleton, such a variable is one that a later statement of this line declares.
        if parameters or not is_kernels or value.address is not None:
            yield Reading(symbol.name, value)
