"""Variables of C++ for OpenCL whose type the index lacks: references, and those of a template.

A skeleton shows a reference as bytes. A variable of unknown size is an empty struct there, which
lies where the shadow keeps the variable's address.
The type comes from the runtime's debug information, if all instances of the function agree on it.
"""

from __future__ import annotations

import contextlib
import functools
import re

import gdb

from ..api import function_block_at, output_of, symbols_in
from .process import Process
from .programs import Function
from .variables import Unavailable

_REFERENCES = (gdb.TYPE_CODE_REF, gdb.TYPE_CODE_RVALUE_REF)


def _instances_of(function: Function) -> list[gdb.Symtab_and_line]:
    """gdb demangles no name in OpenCL, so this finds them by the line of a name's mangled form."""
    file, name = function.program.marked_file, re.sub(r"\W", ".", function.name)
    listing = output_of(f"info functions -q -n ^_Z.*{len(name)}{name}")
    own = listing.partition(f"{file}:\n")[2].partition("\n\n")[0]
    lines = set(re.findall(r"^(\d+):", own, re.MULTILINE))
    return [it for line in lines for it in gdb.decode_line(f"{file}:{line}")[1] or ()]


@functools.lru_cache(maxsize=256)
def _types_of(function: Function, name: str) -> list[gdb.Type]:
    found: dict[str, gdb.Type] = {}
    with contextlib.suppress(gdb.error):
        for place in _instances_of(function):
            whole = function_block_at(place.pc)
            # Python cannot list the blocks in a function, and each has a marker's call of 5 bytes.
            for address in range(whole.start, whole.end, 4) if whole else ():
                for symbol in symbols_in(gdb.block_for_pc(address)):
                    if symbol.name == name and (kind := symbol.type):
                        kind = kind.target() if kind.code in _REFERENCES else kind
                        found[str(kind.strip_typedefs())] = kind
    return list(found.values())


def with_real_type(process: Process, value: gdb.Value) -> gdb.Value:
    """Any other VALUE stays as it is. Raises Unavailable."""
    state, kind = process.state, value.type
    if not state or kind.code != gdb.TYPE_CODE_STRUCT or value.address is None:
        return value
    if kind.sizeof and (kind.tag or [it.name for it in kind.fields()] != ["bytes"]):
        return value
    place_of = state.shown_address if kind.sizeof else state.slot_of
    for function in (call.function for call in state.stack()):
        for variable in function.variables:
            is_meant = variable.size == kind.sizeof and place_of(variable) == int(value.address)
            if is_meant and state.shown_address(variable):
                kinds = _types_of(function, variable.name)
                if len(kinds) != 1:
                    raise Unavailable(variable.name, "of a type that cldbg cannot tell")
                pointer = gdb.Value(state.shown_address(variable)).cast(kinds[0].pointer())
                return pointer.dereference()
    return value
